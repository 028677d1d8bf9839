package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Inbox;
import dev.beamlab.engine.runtime.InboxOperator;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Worker;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.jspecify.annotations.Nullable;

/** Stands before a step with side inputs, and keeps back each element until its views are ready. */
public final class GateStep extends Step {
  private final List<ViewStep> views;
  private final Inbox waiting;
  private final Map<BoundedWindow, Long> origins = new ConcurrentHashMap<>();
  private long triedVersion;

  public GateStep(String name, Edge input, Collection<ViewStep> views) {
    super(name, List.of(input), Trait.FUSED, Trait.INTERNAL);
    this.views = List.copyOf(views);
    waiting = new Inbox(input.coder(), input.windowCoder());
    views.forEach(this::waitFor);
  }

  @Override
  protected Operator newOperator(Worker worker) {
    Output output = worker.output(output());
    return new InboxOperator(this, worker, waiting, null) {
      private @Nullable BoundedWindow ready;

      @Override
      protected void process(@Nullable Object value, Envelope envelope) throws Exception {
        if (envelope.window().equals(ready) || isReady(envelope.window())) {
          ready = envelope.window();
          output.emit(value, envelope);
        } else {
          if (origin() != NO_ORIGIN) {
            origins.merge(envelope.window(), origin(), Math::min);
          }
          super.process(value, envelope);
        }
      }
    };
  }

  private boolean isReady(BoundedWindow window) {
    for (ViewStep view : views) {
      if (!view.isReadyFor(window)) {
        return false;
      }
    }
    return true;
  }

  @Override
  protected long takeTurn(Run run, long watermark) {
    long version = 0;
    for (ViewStep view : views) {
      version += view.version();
    }
    if (version != triedVersion) {
      triedVersion = version;
      origins.keySet().removeIf(this::isReady);
      try (Inbox.Contents contents = waiting.take(1)) {
        run.execute(this, contents.tasks(run, worker -> worker.operator(this)::receive));
      }
    }
    return waiting.hold();
  }

  @Override
  protected long oldestKept(Run run) {
    return origins.values().stream().min(Long::compare).orElse(NO_ORIGIN);
  }
}
