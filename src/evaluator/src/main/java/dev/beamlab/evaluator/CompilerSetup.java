package dev.beamlab.evaluator;

import dev.beamlab.bridge.Member;
import dev.beamlab.bridge.PrivateNames;
import java.io.File;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.tools.StandardJavaFileManager;
import jdk.jshell.JShell;

/** Changes the javac inside a JShell: how quickly it works, and what it compiles against. */
public final class CompilerSetup {
  private static final PrivateNames JSHELL = new PrivateNames("jdk.jshell.");
  private static final Member<Object> TASKS = JSHELL.declare("JShell", "TaskFactory taskFactory");
  private static final Member<UnaryOperator<StandardJavaFileManager>> FILES =
      JSHELL.declare("JShell", "Function fileManagerMapping");
  private static final Member<Object> POOL =
      JSHELL.declare("TaskFactory", "JavacTaskPool javacTaskPool");

  private static final PrivateNames PATH = new PrivateNames("jdk.jshell.");
  private static final Member<Object> COMPILER = PATH.declare("JShell", "TaskFactory taskFactory");
  private static final Member<String> ENTRIES = PATH.declare("TaskFactory", "String classpath");
  private static final Member<List<String>> OPTIONS =
      PATH.declare("JShell", "List extraCompilerOptions");
  private static final Member<Void> APPEND =
      PATH.declare("TaskFactory", "void addToClasspath(String)");

  /** What {@link QuickFiles} and {@link SharedCompiler} link to. */
  private static final PrivateNames JAVAC = new PrivateNames("com.sun.tools.javac.");

  static {
    JAVAC.declare("file.JavacFileManager", "new(Context, boolean, Charset)");
    JAVAC.declare("file.CacheFSInfo", "void preRegister(Context)");
    JAVAC.declare("util.Context", "new()");
    JAVAC.declare("util.Context", "void put(Key, Object)");
    JAVAC.declare("util.Log", "Key errKey");
    JAVAC.declare("api.JavacTaskPool", "new(int)");
    JAVAC.declare(
        "api.JavacTaskPool",
        "Object getTask(Writer, JavaFileManager, DiagnosticListener, Iterable, Iterable, Iterable,"
            + " Worker)");
  }

  private static final boolean QUICK = JSHELL.allExist() && JAVAC.allExist();

  private CompilerSetup() {}

  /** Whether {@link #prepend} works on this JDK. */
  public static boolean canPrepend() {
    return PATH.allExist();
  }

  /** JShell can only append to the compiler's path. This takes effect when it next does. */
  public static void prepend(JShell shell, String classPath) {
    Object compiler = COMPILER.get(shell);
    ENTRIES.set(compiler, classPath + File.pathSeparator + ENTRIES.get(compiler));
  }

  /** Adds entries that the session loads already, sparing it a search of them for services. */
  public static void reveal(JShell shell, String classPath) {
    if (PATH.allExist()) {
      // The tool gives its class path as an option, which would undo all that is appended.
      List<String> options = OPTIONS.get(shell);
      int given = options.indexOf("--class-path");
      if (given >= 0) {
        options.remove(given);
        ENTRIES.set(COMPILER.get(shell), options.remove(given));
      }
      APPEND.call(COMPILER.get(shell), classPath);
    } else {
      shell.addToClasspath(classPath);
    }
  }

  /** Takes a JShell that is still being made. */
  static void speedUp(JShell shell) {
    if (QUICK) {
      // The file manager is the first to hear of a task, which is then only a snippet's parsing.
      FILES.set(shell, standard -> new QuickFiles(() -> share(shell)));
    }
  }

  /** May be called again: JShell goes back to its own pool whenever its class path changes. */
  static void share(JShell shell) {
    if (QUICK && !(POOL.find(TASKS.get(shell)) instanceof SharedCompiler)) {
      POOL.set(TASKS.get(shell), new SharedCompiler());
    }
  }
}
