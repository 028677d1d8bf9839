package dev.beamlab.kernel.notebook;

import dev.beamlab.evaluator.CompileErrors;
import dev.beamlab.evaluator.Evaluator;
import dev.beamlab.evaluator.FailureText;
import dev.beamlab.evaluator.StopChecks;
import dev.beamlab.session.Session;
import dev.beamlab.views.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Diag;
import jdk.jshell.EvalException;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.UnresolvedReferenceException;
import jdk.jshell.VarSnippet;

/** Words what went wrong with a snippet, in terms of cells and their lines. */
final class Problems {
  private static final int MOST_ERRORS = 5;
  private static final int WIDEST_LINE = 160;
  private static final Pattern UNKNOWN_CLASS = Pattern.compile("(?:class|variable) ([A-Z]\\w*)");
  private static final Pattern UNKNOWN_VARIABLE = Pattern.compile("symbol: +variable [a-z]");
  private static final Pattern COMMAND = Pattern.compile("\\s*/[a-z]+\\b");

  private final JShell shell;
  private final Evaluator evaluator;
  private final ClassIndex classes;
  private final Map<Snippet, LocatedSource> places = new WeakHashMap<>();

  Problems(JShell shell, Evaluator evaluator, ClassIndex classes) {
    this.shell = shell;
    this.evaluator = evaluator;
    this.classes = classes;
  }

  /** Notes where the snippet of an event was typed, within {@code cell}, and gives its error. */
  Optional<CellError> of(SnippetEvent event, LocatedSource typed, LocatedSource cell) {
    Snippet snippet = event.snippet();
    places.put(snippet, typed);
    if (event.exception() instanceof UnresolvedReferenceException unresolved) {
      return Optional.of(new CellError("CompileError", unusable(unresolved.getSnippet())));
    } else if (event.exception() instanceof EvalException thrown) {
      Evaluator.Failure failure = evaluator.failure();
      // A snippet that is still running, as a magic's is, has no place yet.
      Set<String> placed =
          places.keySet().stream().map(each -> "#" + each.id()).collect(Collectors.toSet());
      StackTraceElement[] frames =
          Stream.of(thrown.getStackTrace())
              .filter(frame -> placed.contains(frame.getFileName()) || FailureText.isInFile(frame))
              .toArray(StackTraceElement[]::new);
      String text =
          FailureText.of(failure.explanation(), frames, shell, this::place, Problems::typed);
      return Optional.of(new CellError(failure.kind(), text, failure.exit()));
    } else if (event.status() == Snippet.Status.REJECTED) {
      return Optional.of(new CellError("CompileError", rejected(snippet, typed, cell)));
    } else if (snippet instanceof VarSnippet variable && !event.status().isDefined()) {
      return Optional.of(new CellError("CompileError", unusable(variable)));
    }
    return Optional.empty();
  }

  boolean lacksAName(SnippetEvent event) {
    return event.status() == Snippet.Status.REJECTED
        && errors(event.snippet()).anyMatch(error -> error.getCode().contains("cant.resolve"));
  }

  /** Whether a snippet was refused, and so not run, for want of a package or a class file. */
  boolean mayLackAJar(SnippetEvent event) {
    return event.status() == Snippet.Status.REJECTED
        && (event.snippet().kind() == Snippet.Kind.IMPORT
            || errors(event.snippet())
                .anyMatch(error -> error.getCode().matches(".*(doesnt.exist|cant.access).*")));
  }

  /** What to say when a thread dies; nothing if an interrupt ended it. */
  Optional<String> uncaught(Thread thread, Throwable thrown) {
    return StopChecks.isStop(thrown)
        ? Optional.empty()
        : Optional.of(
            "Thread \""
                + Text.safe(thread.getName())
                + "\" failed: "
                + Session.current().explain(thrown).render(List.of()));
  }

  /** Why a declaration that JShell has kept cannot be used yet. */
  String unusable(DeclarationSnippet declaration) {
    String missing = shell.unresolvedDependencies(declaration).collect(Collectors.joining(", "));
    String source = declaration.source();
    int name = Math.max(0, source.indexOf(declaration.name()));
    String start =
        place(declaration, new LocatedSource("", source).from(name).line())
            + ": "
            + declaration.name()
            + " cannot be used until ";
    return missing.isEmpty()
        ? start
            + "this is mended: "
            + errors(declaration).map(CompileErrors::message).findFirst().orElse("")
        : start + "these are declared: " + missing + imports(missing);
  }

  private String rejected(Snippet snippet, LocatedSource typed, LocatedSource cell) {
    if (COMMAND.matcher(typed.text()).lookingAt()) {
      return "A notebook has magics in place of jshell's commands: %"
          + String.join(", %", Magics.LINE_NAMES)
          + ".";
    }
    List<String> lines = new ArrayList<>();
    for (Diag error : errors(snippet).limit(MOST_ERRORS).toList()) {
      int last = typed.text().stripTrailing().length();
      int position = (int) Math.max(0, Math.min(error.getPosition(), last));
      LocatedSource spot = typed.from(position);
      String message = CompileErrors.message(error);
      lines.add(spot.place(1) + ", column " + (spot.column() + 1) + ": " + message);
      String line = cell.text().lines().skip(spot.line() - cell.line()).findFirst().orElse("");
      lines.add(pointAt(line, spot.column() - (spot.line() == cell.line() ? cell.column() : 0)));
      String imports = error.getCode().contains("cant.resolve") ? imports(message) : "";
      if (!imports.isEmpty()) {
        lines.add(imports.strip());
      }
      CompileErrors.advice(message).ifPresent(lines::add);
      if (UNKNOWN_VARIABLE.matcher(message).find() && shell.variables().findAny().isEmpty()) {
        lines.add("This kernel has no variables yet. Run the cells above this one first.");
      }
    }
    return lines.isEmpty() ? typed.place(1) + ": this does not compile." : String.join("\n", lines);
  }

  private Stream<Diag> errors(Snippet snippet) {
    return shell.diagnostics(snippet).filter(Diag::isError);
  }

  /** Import statements for the class names in a message. */
  private String imports(String message) {
    Matcher unknown = UNKNOWN_CLASS.matcher(message);
    if (!unknown.find() || message.substring(unknown.end()).contains("location:")) {
      return "";
    }
    String imports =
        classes
            .named(unknown.group(1))
            .limit(3)
            .map(name -> "\n  import " + name + ";")
            .collect(Collectors.joining());
    return imports.isEmpty() ? "" : "\nPerhaps it needs:" + imports;
  }

  private String place(Snippet snippet, int line) {
    return Objects.requireNonNull(places.get(snippet)).place(line);
  }

  private static String typed(Snippet snippet) {
    return snippet.source().replaceFirst("^\\{(?=\\w+\\()", "");
  }

  private static String pointAt(String line, int column) {
    int at = Math.min(column, line.length());
    int from = Math.max(0, at - WIDEST_LINE / 2 * (line.length() > WIDEST_LINE ? 1 : 2));
    String spaced = line.replace('\t', ' ');
    return "  "
        + Text.cut(Text.safe(spaced.substring(from)), WIDEST_LINE)
        + "\n  "
        + " ".repeat(Text.width(Text.safe(spaced.substring(from, at))))
        + "^";
  }
}
