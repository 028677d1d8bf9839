package dev.beamlab.kernel.eval;

import dev.beamlab.session.host.Workspace;
import dev.beamlab.session.overlay.Member;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.jshell.ImportSnippet;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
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
    Object evaluation = Member.of(JShell.class, "eval").get(shell, Object.class);
    Object snippets = Member.of(JShell.class, "maps").get(shell, Object.class);
    Object wraps = Member.of(JShell.class, "outerMap").get(shell, Object.class);
    for (String line : imports.lines().toList()) {
      List<?> made = (List<?>) call(evaluation, "processImport", line, line);
      ImportSnippet snippet = (ImportSnippet) made.get(0);
      Member.call(snippets.getClass(), "installSnippet", snippets, snippet);
      Object source = Objects.requireNonNull(Member.call(Snippet.class, "guts", snippet));
      Member.call(
          Snippet.class, "setOuterWrap", snippet, call(wraps, "wrapImport", source, snippet));
      Member.call(
          Snippet.class,
          "setCompilationStatus",
          snippet,
          Snippet.Status.VALID,
          List.of(),
          make("DiagList"));
    }
  }

  /**
   * Evaluates a statement that can complete normally. {@code eval} would first compile it once more
   * to find that out, which is a quarter of a look's time.
   *
   * @return empty if it does not compile, for {@code eval} to say why
   */
  public static List<SnippetEvent> evalCompleting(JShell shell, String statement) {
    Object keys = Member.of(JShell.class, "keyMap").get(shell, Object.class);
    Object wrap =
        Objects.requireNonNull(Member.call(internal("Wrap"), "methodWrap", null, statement));
    Object snippet = make("StatementSnippet", call(keys, "keyForStatement"), statement, wrap);
    Object evaluation = Member.of(JShell.class, "eval").get(shell, Object.class);
    Runnable resumeIndex = holdIndex(shell);
    try {
      List<SnippetEvent> events =
          ((List<?>) call(evaluation, "declare", snippet, make("DiagList")))
              .stream().map(SnippetEvent.class::cast).toList();
      if (shell.status((Snippet) snippet) != Snippet.Status.VALID) {
        return List.of();
      }
      events.forEach(event -> Member.call(JShell.class, "notifyKeyStatusEvent", shell, event));
      return events;
    } finally {
      resumeIndex.run();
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
        return evaluator;
      }
    };
  }

  private static Object call(Object receiver, String method, Object... arguments) {
    return Objects.requireNonNull(Member.call(receiver.getClass(), method, receiver, arguments));
  }

  private static Object make(String type, Object... arguments) {
    try {
      for (Constructor<?> constructor : internal(type).getDeclaredConstructors()) {
        if (constructor.getParameterCount() == arguments.length) {
          constructor.setAccessible(true);
          return constructor.newInstance(arguments);
        }
      }
      throw new NoSuchMethodException(type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK's jshell makes a " + type + " in another way.", e);
    }
  }

  private static Class<?> internal(String type) {
    return Objects.requireNonNull(
        Class.forName(JShell.class.getModule(), "jdk.jshell." + type), type);
  }
}
