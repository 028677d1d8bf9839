package dev.beamlab.engine;

import static java.util.Objects.requireNonNull;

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
    if (owner == null || kind == null) {
      return null;
    }
    Object transform = requireNonNull(BeamFields.read(fn.getClass(), "this$0", fn));
    Object function = BeamFields.read(owner, kind == Kind.FILTER ? "predicate" : "fn", transform);
    return function instanceof ProcessFunction<?, ?> plain
        ? new PlainFunction(kind, (ProcessFunction<@Nullable Object, ?>) plain)
        : null;
  }
}
