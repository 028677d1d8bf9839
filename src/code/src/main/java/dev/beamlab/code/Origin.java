package dev.beamlab.code;

/**
 * Where a step was typed.
 *
 * @param key equal for the same statement typed again, and for declarations of the same variable
 * @param run equal only within one execution
 */
public record Origin(String key, Object run, Replaces replaces) {
  /** Which earlier steps the new one may replace. */
  public enum Replaces {
    /** In a cell, whose own old steps have gone already, and while steps are rebuilt. */
    NOTHING,
    /** In a script: only those of a variable that is declared again, which a main could not do. */
    DECLARED,
    /** At a prompt: also those that are typed again. */
    RETYPED,
    /** All those of its key, whose lambdas stock jshell has overwritten in place. */
    OVERWRITTEN
  }

  /** Code that runs outside any snippet, as on a thread of its own. Its steps all stay. */
  public static final Origin NONE = new Origin("", "", Replaces.NOTHING);

  /** No statement starts so. */
  private static final String VARIABLE = "=";

  public static String keyOfVariable(String name) {
    return VARIABLE + name;
  }

  /** The variable that it declares; empty if there is none. */
  public String variable() {
    return declares() ? key.substring(VARIABLE.length()) : "";
  }

  public Origin replacingNothing() {
    return new Origin(key, run, Replaces.NOTHING);
  }

  public boolean declares() {
    return key.startsWith(VARIABLE);
  }
}
