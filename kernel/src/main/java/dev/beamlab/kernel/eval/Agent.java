package dev.beamlab.kernel.eval;

import java.lang.instrument.Instrumentation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Receives the right to redefine classes. The kit's manifest names it as its launcher agent. */
public final class Agent {
  private static volatile @Nullable Instrumentation instrumentation;

  private Agent() {}

  public static void agentmain(@Nullable String arguments, Instrumentation granted) {
    instrumentation = granted;
  }

  static Optional<Instrumentation> instrumentation() {
    return Optional.ofNullable(instrumentation);
  }
}
