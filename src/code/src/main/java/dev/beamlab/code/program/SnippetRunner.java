package dev.beamlab.code.program;

import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A host's way to run code that the user has not just typed. Neither call shows anything. */
public interface SnippetRunner {
  /** Compiles and runs a snippet. Gives what went wrong, in the user's terms, if anything did. */
  Optional<String> enter(String source);

  /** Runs code where a snippet would run, so that it can be stopped and explained alike. */
  Optional<String> call(Callable<@Nullable Object> code);
}
