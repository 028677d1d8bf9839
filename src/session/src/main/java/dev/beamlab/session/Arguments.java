package dev.beamlab.session;

import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.History;
import dev.beamlab.session.steps.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.POutput;
import org.jspecify.annotations.Nullable;

/** Checks what a verb is given, and names the verb when it refuses. */
@Internal
public final class Arguments {
  public static final int DEFAULT_ROWS = 20;
  private static final int MOST_ROWS = 100_000;

  private Arguments() {}

  public static <T> T given(String verb, @Nullable T argument) {
    return present(verb, argument);
  }

  private static <T> T present(String verb, @Nullable T argument) {
    if (argument == null) {
      throw new SessionError(
          verb + " was given null.",
          "A variable is null if its declaration failed, or if its type was declared again."
              + " Re-run its declaration.");
    }
    return argument;
  }

  /** The collection as it is today, if it could be brought up to date. */
  public static <T> PCollection<T> given(String verb, @Nullable PCollection<T> collection) {
    return Session.current()
        .rebuilder()
        .current(Arguments.<PCollection<T>>present(verb, collection));
  }

  public static String[] allGiven(String verb, String[] arguments) {
    Arrays.stream(given(verb, arguments)).forEach(argument -> given(verb, argument));
    return arguments;
  }

  public static int rows(int n) {
    if (atLeastZero("show", n) > MOST_ROWS) {
      throw new SessionError(
          String.format(Locale.ROOT, "show draws at most %,d rows.", MOST_ROWS),
          "Use take(pc, n) for a list, or write the elements to a file.");
    }
    return n;
  }

  public static int atLeastZero(String verb, int n) {
    if (n < 0) {
      throw new SessionError(verb + " was given " + n + ".", "Give it zero or more.");
    }
    return n;
  }

  public static List<Step> stepsOf(String verb, POutput[] outputs) {
    if (given(verb, outputs).length == 0) {
      throw new SessionError(
          verb + " needs the outputs to run.",
          "Give it what a write returned: " + verb + "(lines.apply(TextIO.write().to(\"out\")))");
    }
    List<Step> steps = new ArrayList<>();
    for (POutput output : outputs) {
      steps.add(stepOf(verb, Session.current().rebuilder().current(given(verb, output))));
      if (!steps.get(steps.size() - 1).pipeline().equals(steps.get(0).pipeline())) {
        throw new SessionError(
            "These outputs belong to different pipelines.",
            "Call " + verb + " once for each pipeline.");
      }
    }
    return steps;
  }

  public static Step stepOf(String verb, POutput output) {
    return History.of(given(verb, output).getPipeline())
        .stepOf(output)
        .orElseThrow(
            () ->
                new SessionError(
                    "That is not what a step gave.",
                    "Use what apply returned. graph(p) lists the steps."));
  }
}
