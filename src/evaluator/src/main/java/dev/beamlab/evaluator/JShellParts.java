package dev.beamlab.evaluator;

import dev.beamlab.bridge.Member;
import dev.beamlab.bridge.PrivateNames;
import java.util.Map;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.TypeDeclSnippet;
import jdk.jshell.spi.ExecutionEnv;

/** Takes over a JShell as it is made, and says what must be open for any private name. */
public final class JShellParts {
  private static final PrivateNames JSHELL = new PrivateNames("jdk.jshell.");
  private static final Member<JShell> SHELL =
      JSHELL.declare("JShell$ExecutionEnvImpl", "JShell this$0");

  private static final PrivateNames TABLE = new PrivateNames("jdk.jshell.");
  private static final Member<Object> KEYS = TABLE.declare("JShell", "KeyMap keyMap");
  private static final Member<Map<?, ?>> CLASSES = TABLE.declare("KeyMap", "Map classMap");

  private static final PrivateNames HOLDERS = new PrivateNames("jdk.jshell.");
  private static final Member<String> HOLDER = HOLDERS.declare("Snippet", "String classFullName()");

  private JShellParts() {}

  static boolean namesHolders() {
    return HOLDERS.allExist();
  }

  /** The class that a snippet was last compiled into. */
  static String holderOf(Snippet snippet) {
    return HOLDER.get(snippet);
  }

  /** The entries of the kit's manifest that let us reach JShell's and javac's classes. */
  public static Map<String, String> manifest() {
    // The formatter of exported source works on javac's own trees.
    Stream<String> javac = Stream.of("api", "code", "file", "parser", "tree", "util");
    return Map.of(
        "Add-Exports",
        String.join(" ", javac.map(name -> "jdk.compiler/com.sun.tools.javac." + name).toList()),
        "Add-Opens",
        "jdk.jshell/jdk.jshell jdk.jshell/jdk.internal.shellsupport.doc"
            + " jdk.compiler/jdk.internal.shellsupport.doc");
  }

  /** Whether jshell's tool can run on our evaluator, which needs the JShell behind it. */
  public static boolean canAdopt() {
    return JSHELL.allExist();
  }

  /**
   * Takes what an engine is given while a JShell is being made, and returns that JShell, set to
   * compile quickly. jshell's tool offers no other way to it.
   */
  public static JShell adopt(ExecutionEnv env) {
    JShell shell = SHELL.get(env);
    CompilerSetup.speedUp(shell);
    return shell;
  }

  /**
   * JShell keeps dropped and rejected classes in its table of names. JDK 25 trips over one there
   * whenever it prints a type, and then gives Object for it. This takes each out as it dies.
   */
  public static void forgetDeadClasses(JShell shell) {
    if (Runtime.version().feature() > 17 && TABLE.allExist()) {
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
