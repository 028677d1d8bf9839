package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Inbox;
import dev.beamlab.engine.runtime.InboxOperator;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Task;
import dev.beamlab.engine.runtime.Worker;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stores its input, and emits it again spread over the workers: by key, or else in order. */
public final class ReshuffleStep extends Step {
  private final boolean byKey;
  private final Inbox inbox;

  public ReshuffleStep(String name, Edge input, boolean byKey) {
    super(name, List.of(input));
    this.byKey = byKey;
    inbox = new Inbox(input.coder(), input.windowCoder());
  }

  @Override
  protected Operator newOperator(Worker worker) {
    if (isHurried() && has(Trait.FUSIBLE)) {
      Output output = worker.output(output());
      return new Operator(this, worker) {
        @Override
        protected void process(@Nullable Object value, Envelope envelope) {
          output.emit(value, envelope);
        }
      };
    }
    return new InboxOperator(this, worker, inbox, byKey ? input().kvCoder().getKeyCoder() : null);
  }

  @Override
  protected long takeTurn(Run run, long watermark) {
    try (Inbox.Contents contents = inbox.take(byKey ? run.lanes() : 1)) {
      List<Task> tasks = new ArrayList<>();
      if (byKey) {
        for (int i = 0; i < run.lanes(); i++) {
          int lane = i;
          if (!contents.isEmpty(lane)) {
            tasks.add(worker -> contents.read(lane, worker.output(output())::emit));
          }
        }
      } else {
        tasks = contents.tasks(run, worker -> worker.output(output())::emit);
      }
      run.execute(this, tasks);
    }
    return END_OF_TIME;
  }
}
