package dev.beamlab.evaluator;

import dev.beamlab.bridge.Member;
import java.util.Map;
import jdk.jshell.JShell;
import jdk.jshell.TypeDeclSnippet;

/**
 * JShell keeps dropped and rejected classes in its table of names. JDK 25 trips over one there
 * whenever it prints a type, and then gives Object for it.
 */
public final class DeadClasses {
  private DeadClasses() {}

  /** From now on, takes each out as it dies. */
  public static void forgetIn(JShell shell) {
    if (Runtime.version().feature() > 17) {
      shell.onSnippetEvent(
          event -> {
            if (!event.status().isActive()) {
              Object keys = Internals.part(shell, "keyMap");
              Map<?, ?> classes = Member.of(keys.getClass(), "classMap").get(keys, Map.class);
              classes.keySet().retainAll(shell.types().map(TypeDeclSnippet::name).toList());
            }
          });
    }
  }
}
