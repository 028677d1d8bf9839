package dev.beamlab.launcher.shell;

import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;
import org.jspecify.annotations.Nullable;

/** jshell's tool takes an execution engine only by the name of a service; this is that service. */
public final class Provider implements ExecutionControlProvider {
  static final String NAME = "beamlab";

  private static volatile @Nullable Function<ExecutionEnv, ExecutionControl> engines;

  static void serve(Function<ExecutionEnv, ExecutionControl> factory) {
    engines = factory;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public ExecutionControl generate(ExecutionEnv env, Map<String, String> parameters) {
    return Objects.requireNonNull(engines, "Start this engine with ./beamlab").apply(env);
  }
}
