package dev.beamlab.evaluator;

import dev.beamlab.code.Holders;
import dev.beamlab.views.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jshell.Diag;

/** Makes javac's messages about Beam readable, and knows the mistakes that newcomers make. */
public final class CompileErrors {
  private record Advice(Pattern message, String text) {
    Advice(String message, String text) {
      this(Pattern.compile(message, Pattern.DOTALL), text);
    }
  }

  private static final Pattern CLASS = Pattern.compile("\\b((?:[a-z]\\w*\\.)+)([A-Z]\\w*)");
  private static final Pattern MISFIT =
      Pattern.compile(
          "^no suitable method found for apply\\((?:String,)?(.*)\\)\n"
              + "(?s:.*?)PTransform<\\? super (.*),OutputT>\\) is not applicable"
              + "(?s:.*)(argument mismatch|incompatible bounds)");

  private static final List<Advice> ADVICE =
      List.of(
          new Advice(
              "step is (<anonymous DoFn<|\\w*Fn\n)",
              "A DoFn is not a step. Wrap it: ParDo.of(...)."),
          new Advice(
              "step is [^\n]*(PerKey|GroupByKey|Keys|Values)<[^\n]*\n  the input is PCollection<(?!KV<)",
              "It needs KV elements. Give each a key first, with MapElements or WithKeys."),
          new Advice(
              "symbol: +method (size|get|stream|forEach|iterator|isEmpty)\\(.* of type PCollection<"
                  + "|^for-each .*found: +PCollection<",
              "A PCollection holds no data. show(pc) draws it, and collect(pc) gives a List."),
          new Advice(
              "^non-static method <NewInputT>via\\(",
              "A lambda needs its output's type: into(TypeDescriptors.strings()).via(...)."),
          new Advice(
              "(PDone|WriteFilesResult<.*>) cannot be converted to PCollection<",
              "A write gives no elements to look at. run(output) runs it."));

  private CompileErrors() {}

  public static String message(Diag error) {
    // The location that javac gives for a bare name is the snippet's hidden class.
    String message =
        shorten(Text.safeLines(Holders.userNames(error.getMessage(Locale.ROOT))))
            .replaceAll("\\n\\s*location: class\\s*$", "");
    Matcher misfit = MISFIT.matcher(message);
    return misfit.find()
        ? "this step does not fit its input"
            + ("\n  the step is " + misfit.group(1))
            + ("\n  the input is " + misfit.group(2))
        : message;
  }

  public static Optional<String> advice(String message) {
    return ADVICE.stream()
        .filter(advice -> advice.message().matcher(message).find())
        .map(Advice::text)
        .findFirst();
  }

  /** Drops packages, except where two classes in the message have one name. */
  private static String shorten(String message) {
    return CLASS
        .matcher(message)
        .replaceAll(
            name ->
                CLASS
                        .matcher(message)
                        .results()
                        .anyMatch(
                            other ->
                                other.group(2).equals(name.group(2))
                                    && !other.group(1).equals(name.group(1)))
                    ? "$0"
                    : "$2");
  }
}
