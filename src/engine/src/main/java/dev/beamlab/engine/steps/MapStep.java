package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Worker;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Applies a function of the engine's own to each element of any number of inputs. */
public final class MapStep extends Step {
  private final UnaryOperator<@Nullable Object> function;

  public MapStep(String name, List<Edge> inputs, UnaryOperator<@Nullable Object> function) {
    super(name, inputs, Trait.FUSED);
    this.function = function;
  }

  @Override
  protected Operator newOperator(Worker worker) {
    Output output = worker.output(output());
    return new Operator(this, worker) {
      @Override
      protected void process(@Nullable Object value, Envelope envelope) {
        output.emit(function.apply(value), envelope);
      }
    };
  }
}
