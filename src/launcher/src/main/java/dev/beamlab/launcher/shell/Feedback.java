package dev.beamlab.launcher.shell;

import dev.beamlab.evaluator.Evaluator;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Objects;

/** What jshell's tool says, with our words in place of its welcome and of an explained failure. */
final class Feedback extends PrintStream {
  private final PrintStream to;
  private String welcome;
  private String failure = "";
  private long messages;

  /** If {@code welcome} is not empty, it replaces the first message. */
  Feedback(PrintStream to, String welcome) {
    super(to, true);
    this.to = to;
    this.welcome = welcome;
  }

  /** Sets what to say for the exception that the tool is about to report. */
  void explain(String text) {
    failure = text;
  }

  long messages() {
    return messages;
  }

  @Override
  @SuppressWarnings("AnnotateFormatMethod")
  public PrintStream printf(String format, Object... args) {
    messages++;
    if (!welcome.isEmpty()) {
      to.println(welcome);
      welcome = "";
    } else if (Arrays.stream(args).map(Objects::toString).anyMatch(Feedback::isExplained)) {
      failure.lines().forEach(to::println);
    } else {
      to.printf(format, args);
    }
    return this;
  }

  private static boolean isExplained(String message) {
    return message.endsWith(" " + Evaluator.EXPLAINED);
  }
}
