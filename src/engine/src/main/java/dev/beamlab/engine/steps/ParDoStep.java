package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Worker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls a DoFn that has no state and is not splittable. */
public final class ParDoStep extends Step {
  private final DoFnSpec spec;

  public ParDoStep(String name, Edge input, DoFnSpec spec) {
    super(name, List.of(input), Trait.FUSED, Trait.USER_CODE);
    this.spec = spec;
  }

  @Override
  protected Operator newOperator(Worker worker) {
    return new Operator(this, worker) {
      @SuppressWarnings("NullAway.Init") // Made by the first bundle, before any element.
      private DoFnInstance instance;

      @Override
      protected void startBundle() {
        if (instance == null) {
          instance = new DoFnInstance(ParDoStep.this, spec, outputs(), worker);
        }
        instance.startBundle();
      }

      @Override
      protected void process(@Nullable Object value, Envelope envelope) {
        instance.process(value, envelope);
      }

      @Override
      protected void finishBundle() {
        instance.finishBundle();
      }

      @Override
      protected void close() {
        if (instance != null) {
          instance.tearDown();
        }
      }
    };
  }
}
