package dev.beamlab.code;

/**
 * Where a step was typed.
 *
 * @param key equal for runs of the same snippet or cell, edited or not, as far as the host can tell
 * @param run equal only within one execution
 * @param supersedes whether a new run leaves nothing of the last one in use, whatever the inputs:
 *     true of a notebook cell, and of a snippet whose lambdas were overwritten in place
 */
public record Origin(String key, Object run, boolean supersedes) {
  /** Code that runs outside any snippet, as on a thread of its own. Its steps all stay. */
  public static final Origin NONE = new Origin("", "", false);
}
