package dev.beamlab.evaluator;

import static dev.beamlab.evaluator.Internals.call;
import static dev.beamlab.evaluator.Internals.part;

import dev.beamlab.bridge.Member;
import dev.beamlab.session.host.Workspace;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import javax.tools.StandardJavaFileManager;
import jdk.jshell.ImportSnippet;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;

/** Spares a {@link JShell} the work that a result would wait for in vain. */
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

  /**
   * Takes what an engine is given while a JShell is being made, and returns that JShell, set to
   * compile quickly. jshell's tool offers no other way to it.
   */
  public static JShell adopt(ExecutionEnv env) {
    JShell shell = Member.of(env.getClass(), "this$0").get(env, JShell.class);
    // The file manager is the first to hear of a task, which is then only the parsing of a snippet.
    UnaryOperator<StandardJavaFileManager> files =
        standard -> new QuickFiles(() -> SharedCompiler.installIn(shell));
    Member.of(JShell.class, "fileManagerMapping").set(shell, files);
    return shell;
  }

  /** Without this, javac opens every jar again for each snippet, in search of plugins. */
  public static String compilerOption(Workspace workspace) {
    return "--processor-path=" + workspace.root();
  }

  /**
   * Enters imports, one to a line, that are known to be right. {@code eval} would compile each
   * twice, which for the kit's is a third of the start-up. They are ordinary snippets afterwards:
   * listed, replaced and dropped one by one.
   */
  public static void enterImports(JShell shell, String imports) {
    Object evaluation = part(shell, "eval");
    Object wraps = part(shell, "outerMap");
    for (String line : imports.lines().toList()) {
      List<?> made = (List<?>) call(evaluation, "processImport", line, line);
      ImportSnippet snippet = (ImportSnippet) made.get(0);
      Object source = Objects.requireNonNull(Member.call(Snippet.class, "guts", snippet));
      Member.call(
          Snippet.class, "setOuterWrap", snippet, call(wraps, "wrapImport", source, snippet));
      Internals.install(shell, snippet);
    }
  }

  /**
   * Holds up the indexing of every class, which completion needs and a result does not.
   *
   * @return lets it go on, and may be run again
   */
  public static Runnable holdIndex(JShell shell) {
    SourceCodeAnalysis analysis = shell.sourceCodeAnalysis();
    Member.call(analysis.getClass(), "suspendIndexing", analysis);
    AtomicBoolean held = new AtomicBoolean(true);
    return () -> {
      if (held.getAndSet(false)) {
        Member.call(analysis.getClass(), "resumeIndexing", analysis);
      }
    };
  }

  private static ExecutionControlProvider providing(ExecutionControl evaluator) {
    return new ExecutionControlProvider() {
      @Override
      public String name() {
        return "beamlab";
      }

      @Override
      public ExecutionControl generate(ExecutionEnv env, Map<String, String> parameters) {
        adopt(env);
        return evaluator;
      }
    };
  }
}
