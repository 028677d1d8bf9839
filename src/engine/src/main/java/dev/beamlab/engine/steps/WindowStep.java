package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.SerializedCode;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Worker;
import java.util.List;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** Assigns windows. */
public final class WindowStep extends Step {
  private final SerializedCode<WindowFn<Object, BoundedWindow>> windowFn;

  @SuppressWarnings("unchecked") // Beam checked the element type when the graph was built.
  public WindowStep(String name, Edge input, WindowFn<?, ?> windowFn) {
    super(name, List.of(input), Trait.FUSED);
    this.windowFn = new SerializedCode<>((WindowFn<Object, BoundedWindow>) windowFn);
  }

  @Override
  protected Operator newOperator(Worker worker) {
    Output output = worker.output(output());
    WindowFn<Object, BoundedWindow> fn = windowFn.build();
    return new Operator(this, worker) {
      @Override
      protected void process(@Nullable Object value, Envelope envelope) throws Exception {
        for (BoundedWindow window : fn.assignWindows(new Context(fn, value, envelope))) {
          output.emit(value, new Envelope(envelope.timestamp(), window, envelope.pane()));
        }
      }
    };
  }

  private static final class Context extends WindowFn<Object, BoundedWindow>.AssignContext {
    private final @Nullable Object value;
    private final Envelope envelope;

    Context(WindowFn<Object, BoundedWindow> fn, @Nullable Object value, Envelope envelope) {
      fn.super();
      this.value = value;
      this.envelope = envelope;
    }

    @Override
    public @Nullable Object element() {
      return value;
    }

    @Override
    public Instant timestamp() {
      return envelope.timestamp();
    }

    @Override
    public BoundedWindow window() {
      return envelope.window();
    }
  }
}
