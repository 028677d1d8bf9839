package dev.beamlab.code.program;

/** Why something cannot be brought up to date. Its message names a statement, and quotes it. */
public final class OutOfDate extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String advice;

  /** {@code problem} follows the statement's name, as in "calls Files.writeString". */
  OutOfDate(Typed statement, String problem, String advice) {
    this(statement + " " + problem + ":\n" + statement.quoted(), advice);
  }

  OutOfDate(String problem, String advice) {
    super(problem, null, false, false);
    this.advice = advice;
  }

  static OutOfDate missing(Typed user, String name, Typed last) {
    return new OutOfDate(
        user,
        "uses " + name + ", which no cell declares now",
        "It came from "
            + last
            + ", which has since been changed or deleted, or has failed. Declare it again, or"
            + " change what uses it.");
  }

  static OutOfDate twice(String name, Typed one, Typed other) {
    return new OutOfDate(
        "these steps need " + name + " both as " + one + " has it and as " + other + " has it.",
        "Give one of them another name.");
  }

  public String advice() {
    return advice;
  }
}
