package dev.beamlab.launcher.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.code.Workspace;
import dev.beamlab.code.program.Typed;
import dev.beamlab.evaluator.CompletionIndex;
import dev.beamlab.evaluator.EvalHook;
import dev.beamlab.evaluator.Evaluator;
import dev.beamlab.evaluator.FailureText;
import dev.beamlab.evaluator.FewerPasses;
import dev.beamlab.evaluator.JShellParts;
import dev.beamlab.evaluator.Parameters;
import dev.beamlab.evaluator.QuickStart;
import dev.beamlab.evaluator.ResolverLoader;
import dev.beamlab.session.Kit;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.TerminalScreen;
import dev.beamlab.session.rebuild.SourceRebuilder;
import dev.beamlab.views.text.Text;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.prefs.Preferences;
import jdk.jshell.EvalException;
import jdk.jshell.ExpressionSnippet;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.VarSnippet;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionEnv;
import jdk.jshell.tool.JavaShellToolBuilder;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Runs jshell's tool, with its commands, editing and completion, on our evaluator. */
public final class Shell {
  private enum Mode {
    TERMINAL,
    /** Prints values as the terminal does, and goes on after an error. */
    PIPE,
    /** Prints only what the script prints, and stops at the first error. */
    SCRIPT
  }

  private static final int LONGEST_VALUE = 1000;

  /** The tool evaluates these. The rest are entered then, so that they count as start-up. */
  private static final String TOOLS_IMPORTS =
      FewerPasses.skipsImports() ? Kit.imports().lines().findFirst().orElseThrow() : Kit.imports();

  private final Path kit;
  private final Workspace workspace;
  private Mode mode = Mode.TERMINAL;
  private Feedback errors = new Feedback(System.err, "");
  private @Nullable JShell state;
  private @Nullable ScriptFeed feed;
  private long messagesSeen;
  private boolean importing;
  private boolean evaluated;
  private @Nullable Integer failure;

  public Shell(Path kit) throws IOException {
    if (!JShellParts.canAdopt() || !EvalHook.isPossible()) {
      throw new SessionError(
          "The shell cannot reach into this JDK's jshell, so use jshell --startup startup.jsh.",
          "");
    }
    this.kit = kit;
    workspace = Workspace.create(kit);
    workspace.deleteOnExit();
  }

  /** Reads the terminal, or whatever is piped in, and returns the exit status. */
  @SuppressWarnings("SystemConsoleNull") // It is null off a terminal on JDK 17 and 25.
  public int open() throws Exception {
    // Java 17 has a console only if the output is a terminal too, so a launcher that knows says.
    String terminal = System.getProperty("beamlab.terminal");
    if (terminal == null ? System.console() == null : !Boolean.parseBoolean(terminal)) {
      mode = Mode.PIPE;
      return read(System.in, "The input");
    }
    errors = new Feedback(System.out, Kit.greeting());
    return start(
        JavaShellToolBuilder.builder()
            .out(errors, System.out, System.out)
            .persistence(Preferences.userRoot().node("dev/beamlab/shell")));
  }

  /** Runs a script up to its first error, and returns the exit status. */
  public int run(Path script, Map<String, String> values) throws Exception {
    mode = Mode.SCRIPT;
    String text = StringUtils.removeStart(new String(Files.readAllBytes(script), UTF_8), '\uFEFF');
    byte[] edited = Parameters.set(List.of(text), values).get(0).getBytes(UTF_8);
    return read(new ByteArrayInputStream(edited), script.toString());
  }

  private int read(InputStream in, String name) throws Exception {
    InputStream text = BOMInputStream.builder().setInputStream(in).get();
    ScriptFeed lines =
        new ScriptFeed(
            new BufferedReader(new InputStreamReader(text, UTF_8)),
            source -> Objects.requireNonNull(state).sourceCodeAnalysis().analyzeCompletion(source),
            this::goOn);
    feed = lines;
    int status =
        start(
            JavaShellToolBuilder.builder()
                .in(lines, mode == Mode.SCRIPT ? System.in : InputStream.nullInputStream())
                .err(errors, System.err)
                .persistence(new HashMap<>()),
            "-");
    if (failure != null) {
      if (failure != 0) {
        System.err.println(name + " stopped at line " + lines.line() + ".");
      }
      return failure;
    }
    if (lines.isUnfinished()) {
      System.err.println(
          name + " ends inside the snippet that starts on line " + lines.line() + ".");
      return 1;
    }
    return status;
  }

  private int start(JavaShellToolBuilder tool, String... input) throws Exception {
    Provider.serve(this::newEvaluator);
    Path startup = workspace.root().resolve("startup.jsh");
    boolean awaited = mode == Mode.SCRIPT || System.in.available() > 0;
    Files.write(
        startup,
        List.of("/open " + environment(), TOOLS_IMPORTS, awaited ? "" : QuickStart.FIRST_SNIPPET));
    List<String> arguments = new ArrayList<>();
    arguments.addAll(List.of("--execution", Provider.NAME, "--startup", startup.toString()));
    arguments.addAll(List.of("--class-path", workspace.classPath("")));
    arguments.add("-C" + QuickStart.compilerOption(workspace));
    arguments.addAll(List.of(input));
    return tool.start(arguments.toArray(String[]::new));
  }

  /** Called at the start, and again for each /reset and /env. */
  private ExecutionControl newEvaluator(ExecutionEnv env) {
    JShell shell = JShellParts.adopt(env);
    state = shell;
    Evaluator evaluator =
        new Evaluator(() -> shell, workspace, new TerminalScreen(), userInput(env));
    evaluator.addArtifactsWith(ResolverLoader.adder(kit, shell, evaluator));
    importing = true;
    if (mode == Mode.SCRIPT) {
      evaluator.rebuilder().asScript();
    }
    shell.onSnippetEvent(event -> heard(event, shell, evaluator));
    JShellParts.forgetDeadClasses(shell);
    List<String> options = env.extraRemoteVMOptions();
    String classPath = options.get(options.indexOf("--class-path") + 1);
    try {
      for (String entry : Workspace.usersEntries(classPath)) {
        evaluator.addToClasspath(entry);
      }
      // A user's /env replaces the class path, so the start-up that follows puts the kit back.
      boolean hasKit = Workspace.on(classPath).isPresent();
      Files.writeString(
          environment(), hasKit ? "" : "/env --class-path " + workspace.classPath(classPath));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (ExecutionControl.ExecutionControlException e) {
      throw new IllegalStateException(e);
    }
    return evaluator;
  }

  /** Asked for many bytes, the tool's stream from the terminal would wait for all of them. */
  private InputStream userInput(ExecutionEnv env) {
    return mode != Mode.TERMINAL
        ? env.userIn()
        : new FilterInputStream(env.userIn()) {
          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            return super.read(into, offset, Math.min(length, 1));
          }
        };
  }

  private Path environment() {
    return workspace.root().resolve("env.jsh");
  }

  /** Hears of each snippet just before the tool reports on it. */
  private void heard(SnippetEvent event, JShell shell, Evaluator evaluator) {
    if (evaluator.rebuilder().isRebuilding()) {
      return;
    } else if (event.status() == Snippet.Status.DROPPED) {
      evaluator.heard(List.of(event));
    }
    if (importing) {
      importing = false;
      EvalHook.install(shell, (source, eval) -> enter(source, eval, evaluator));
      FewerPasses.enterImports(shell, Kit.imports().substring(TOOLS_IMPORTS.length()).strip());
      if (mode != Mode.TERMINAL) {
        // Nothing is completed here.
        CompletionIndex.hold(shell.sourceCodeAnalysis());
      }
    }
    if (event.causeSnippet() != null) {
      if (mode == Mode.PIPE && isReset(event)) {
        System.out.println(
            "Variable " + ((VarSnippet) event.snippet()).name() + " was reset to null.");
      }
      return;
    }
    evaluated = true;
    int status = 1;
    if (event.exception() instanceof EvalException thrown
        && thrown.getExceptionClassName().equals(Evaluator.EXPLAINED)) {
      Evaluator.Failure failed = evaluator.failure();
      status = failed.exit().orElse(1);
      boolean exits = mode == Mode.SCRIPT && failed.exit().isPresent();
      errors.explain(
          exits
              ? ""
              : FailureText.of(
                  failed.explanation(),
                  thrown.getStackTrace(),
                  shell,
                  (snippet, line) -> "snippet " + snippet.id() + ", line " + line,
                  Snippet::source));
      thrown.setStackTrace(new StackTraceElement[0]);
    }
    if (event.exception() != null || event.status() == Snippet.Status.REJECTED) {
      if (mode == Mode.SCRIPT && failure == null && !evaluator.rebuilder().isRepeating()) {
        failure = status;
        evaluator.refuseSnippets();
      }
    } else if (mode == Mode.PIPE && event.value() != null && event.snippet().subKind().hasValue()) {
      String name =
          event.snippet() instanceof VarSnippet variable
              ? variable.name()
              : ((ExpressionSnippet) event.snippet()).name();
      System.out.println(name + " ==> " + Text.cut(event.value(), LONGEST_VALUE));
    }
  }

  /** Stands around the tool's evaluation of each snippet. */
  private static List<SnippetEvent> enter(
      String source, Function<String, List<SnippetEvent>> eval, Evaluator evaluator) {
    SourceRebuilder rebuilder = evaluator.rebuilder();
    // The tool gives no other sign that /env or /reload is replaying its history.
    rebuilder.replaying(
        StackWalker.getInstance()
            .walk(frames -> frames.anyMatch(it -> it.getMethodName().equals("doReload"))));
    List<SnippetEvent> events =
        evaluator.enter(
            source,
            new Typed.Place("", source),
            () -> {
              List<SnippetEvent> all = eval.apply(source);
              if (all.stream().anyMatch(event -> event.status() == Snippet.Status.REJECTED)) {
                rebuilder.refusal().ifPresent(System.out::println);
              }
              return all;
            });
    // The tool would say that these are reset or broken, which no one will find them to be.
    return events.stream()
        .filter(
            event ->
                !(event.causeSnippet() != null
                    && event.status().isActive()
                    && event.snippet() instanceof VarSnippet variable
                    && evaluator.program().isRebuiltOnDemand(variable.name())))
        .toList();
  }

  private static boolean isReset(SnippetEvent event) {
    return event.snippet() instanceof VarSnippet
        && event.isSignatureChange()
        && event.status() == Snippet.Status.VALID;
  }

  /** A command fails by complaining; a snippet may complain only of warnings. */
  private boolean goOn() {
    boolean complained = errors.messages() > messagesSeen && !evaluated;
    if (mode == Mode.SCRIPT
        && failure == null
        && complained
        && feed != null
        && feed.isAtCommand()) {
      failure = 1;
    }
    messagesSeen = errors.messages();
    evaluated = false;
    return failure == null;
  }
}
