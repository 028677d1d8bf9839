package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.SerializedCode;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Worker;
import java.util.List;
import org.apache.beam.sdk.transforms.ProcessFunction;
import org.jspecify.annotations.Nullable;

/** Calls the function of a MapElements, a Filter or a FlatMapElements, with no DoFn around it. */
public final class FunctionStep extends Step {
  /** What the function's result means. */
  public enum Kind {
    MAP,
    FILTER,
    FLAT_MAP
  }

  private final Kind kind;
  private final SerializedCode<ProcessFunction<@Nullable Object, ?>> blueprint;

  public FunctionStep(
      String name,
      Edge input,
      Kind kind,
      SerializedCode<ProcessFunction<@Nullable Object, ?>> blueprint) {
    super(name, List.of(input), Trait.FUSED, Trait.USER_CODE);
    this.kind = kind;
    this.blueprint = blueprint;
  }

  /** A class for each kind, so that the JIT keeps a profile of each. */
  @Override
  protected Operator newOperator(Worker worker) {
    return switch (kind) {
      case MAP ->
          new Caller(worker) {
            @Override
            protected void process(@Nullable Object value, Envelope envelope) throws Exception {
              output.emit(function.apply(value), envelope);
            }
          };
      case FILTER ->
          new Caller(worker) {
            @Override
            protected void process(@Nullable Object value, Envelope envelope) throws Exception {
              if ((Boolean) function.apply(value)) {
                output.emit(value, envelope);
              }
            }
          };
      case FLAT_MAP ->
          new Caller(worker) {
            @Override
            protected void process(@Nullable Object value, Envelope envelope) throws Exception {
              for (Object each : (Iterable<?>) function.apply(value)) {
                output.emit(each, envelope);
              }
            }
          };
    };
  }

  @SuppressWarnings("NullAway.Init") // Set by the first bundle, before any element.
  private abstract class Caller extends Operator {
    ProcessFunction<@Nullable Object, ?> function;
    Output output;

    Caller(Worker worker) {
      super(FunctionStep.this, worker);
    }

    @Override
    protected void startBundle() {
      if (function == null) {
        function = blueprint.build();
        output = worker.output(output());
      }
    }
  }
}
