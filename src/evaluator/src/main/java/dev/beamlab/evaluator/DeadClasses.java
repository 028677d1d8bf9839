package dev.beamlab.evaluator;

import dev.beamlab.bridge.Member;
import dev.beamlab.bridge.PrivateNames;
import java.util.Map;
import jdk.jshell.JShell;
import jdk.jshell.TypeDeclSnippet;

/**
 * JShell keeps dropped and rejected classes in its table of names. JDK 25 trips over one there
 * whenever it prints a type, and then gives Object for it.
 */
public final class DeadClasses {
  private static final PrivateNames JSHELL = new PrivateNames("jdk.jshell.");
  private static final Member<Object> KEYS = JSHELL.declare("JShell", "KeyMap keyMap");
  private static final Member<Map<?, ?>> CLASSES = JSHELL.declare("KeyMap", "Map classMap");

  private DeadClasses() {}

  /** From now on, takes each out as it dies. */
  public static void forgetIn(JShell shell) {
    if (Runtime.version().feature() > 17 && JSHELL.allExist()) {
      shell.onSnippetEvent(
          event -> {
            if (!event.status().isActive()) {
              Map<?, ?> classes = CLASSES.get(KEYS.get(shell));
              classes.keySet().retainAll(shell.types().map(TypeDeclSnippet::name).toList());
            }
          });
    }
  }
}
