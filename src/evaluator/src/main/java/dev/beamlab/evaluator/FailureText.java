package dev.beamlab.evaluator;

import dev.beamlab.code.Holders;
import dev.beamlab.library.elements.Secrets;
import dev.beamlab.session.errors.Explanation;
import dev.beamlab.views.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import jdk.jshell.Diag;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.UnresolvedReferenceException;

/** Completes an explanation with the user's own source lines. */
public final class FailureText {
  private FailureText() {}

  /**
   * The whole message.
   *
   * @param frames the explanation's frames as JShell reported them, with {@code #id} for a file
   * @param place how the host calls a line of a snippet, such as "snippet 7, line 4"
   * @param typed a snippet as it was typed, for a host that changes it but keeps its lines
   */
  public static String of(
      Explanation explanation,
      StackTraceElement[] frames,
      JShell shell,
      BiFunction<Snippet, Integer, String> place,
      Function<Snippet, String> typed) {
    List<String> lines = new ArrayList<>();
    for (StackTraceElement frame : frames) {
      Optional<Snippet> snippet =
          shell.snippets().filter(s -> ("#" + s.id()).equals(frame.getFileName())).findAny();
      int line = frame.getLineNumber();
      if (snippet.isPresent() && line > 0) {
        String source = typed.apply(snippet.get()).lines().skip(line - 1L).findFirst().orElse("");
        String method = method(frame);
        lines.add(
            "at "
                + (method.isEmpty() ? "" : method + ", ")
                + place.apply(snippet.get(), line)
                + ":   "
                + Text.cut(Text.safe(Secrets.mask(source.strip())), 160));
      } else if (line > 0 && isInFile(frame)) {
        lines.add("at " + method(frame) + ", " + frame.getFileName() + ", line " + line);
      }
    }
    return explanation.render(lines.stream().distinct().toList());
  }

  /** What went wrong with a snippet that the session itself entered, if anything did. */
  static Optional<String> of(SnippetEvent event, JShell shell, Supplier<Explanation> thrown) {
    if (event.exception() instanceof UnresolvedReferenceException unresolved) {
      return Optional.of(unresolved.getSnippet().name() + " does not compile.");
    } else if (event.exception() != null) {
      return Optional.of(thrown.get().render(List.of()));
    }
    return event.status().isDefined()
        ? Optional.empty()
        : Optional.of(
            shell
                .diagnostics(event.snippet())
                .filter(Diag::isError)
                .map(CompileErrors::message)
                .findFirst()
                .orElse("Its type is not declared."));
  }

  /** Whether a frame is of a class that the user compiled, and not of a snippet. */
  public static boolean isInFile(StackTraceElement frame) {
    return String.valueOf(frame.getFileName()).endsWith(".java")
        && !Holders.isSnippet(frame.getClassName());
  }

  private static String method(StackTraceElement frame) {
    String method = frame.getMethodName();
    if (method.startsWith("lambda$")) {
      return "a lambda";
    }
    String type = frame.getClassName().replaceAll("(^|\\$)\\d+$", "").replace('$', '.');
    method = method.startsWith("do_it") ? "" : method;
    return type.isEmpty() ? method : type + "." + method;
  }
}
