package dev.beamlab.engine;

import dev.beamlab.engine.steps.FunctionStep.Kind;
import java.util.Map;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ProcessFunction;
import org.jspecify.annotations.Nullable;

/** The user's function inside one of Beam's DoFns that do nothing but call it. */
record PlainFunction(Kind kind, ProcessFunction<@Nullable Object, ?> function) {
  private static final Map<Class<?>, Kind> KINDS =
      Map.of(
          MapElements.class, Kind.MAP,
          Filter.class, Kind.FILTER,
          FlatMapElements.class, Kind.FLAT_MAP);

  /** Null for any other DoFn, and where the function takes side inputs. */
  @SuppressWarnings("unchecked") // Beam checked the element types when the graph was built.
  static @Nullable PlainFunction in(DoFn<?, ?> fn) {
    Class<?> owner = fn.getClass().getEnclosingClass();
    Kind kind = owner == null ? null : KINDS.get(owner);
    if (kind == null) {
      return null;
    }
    Object function =
        switch (kind) {
          case MAP -> BeamField.MAP_FUNCTION.read(BeamField.MAP.read(fn));
          case FILTER -> BeamField.FILTER_FUNCTION.read(BeamField.FILTER.read(fn));
          case FLAT_MAP -> BeamField.FLAT_MAP_FUNCTION.read(BeamField.FLAT_MAP.read(fn));
        };
    return function instanceof ProcessFunction<?, ?> plain
        ? new PlainFunction(kind, (ProcessFunction<@Nullable Object, ?>) plain)
        : null;
  }
}
