package dev.beamlab.evaluator;

import dev.beamlab.code.Workspace;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.jshell.JShell;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;

/** Sets a {@link JShell} up so that its first result comes soon. */
public final class QuickStart {
  /**
   * For a host that is not waited for yet. The compiler reads the class path and the imported
   * packages for its first snippet, so let that not be the user's.
   */
  public static final String FIRST_SNIPPET = "{}";

  private QuickStart() {}

  /** One that compiles against this JVM's class path, for {@code engine} to run. */
  public static JShell shell(ExecutionControl engine, Workspace workspace) {
    // By default all declarations of one name share an id, and an error would quote the first.
    AtomicInteger ids = new AtomicInteger();
    return JShell.builder()
        .idGenerator((snippet, key) -> "" + ids.incrementAndGet())
        .executionEngine(providing(engine), Map.of())
        .compilerOptions(compilerOption(workspace))
        .build();
  }

  /** Without this, javac opens every jar again for each snippet, in search of plugins. */
  public static String compilerOption(Workspace workspace) {
    return "--processor-path=" + workspace.root();
  }

  private static ExecutionControlProvider providing(ExecutionControl evaluator) {
    return new ExecutionControlProvider() {
      @Override
      public String name() {
        return "beamlab";
      }

      @Override
      public ExecutionControl generate(ExecutionEnv env, Map<String, String> parameters) {
        if (JShellParts.canAdopt()) {
          JShellParts.adopt(env);
        }
        return evaluator;
      }
    };
  }
}
