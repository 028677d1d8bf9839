package dev.beamlab.views;

/** What {@code check} found: a sentence, and the rows that are missing or unexpected. */
public record Verdict(String summary, Preview differences) implements View {
  public boolean passed() {
    return differences.rows().isEmpty();
  }

  /** Throws unless the check passed, so that a script stops here. */
  public void orFail() {
    if (!passed()) {
      throw new AssertionError(summary);
    }
  }

  @Override
  public String toString() {
    return passed() ? "passed" : "failed";
  }
}
