package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Task;
import dev.beamlab.engine.runtime.Worker;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.values.TimestampedValue;

/**
 * Plays one event of a TestStream in each round, so that each takes full effect before the next.
 */
public final class TestStreamStep extends Step {
  private static final int LEAST_TASK_ELEMENTS = 2048;

  private final Iterator<? extends TestStream.Event<?>> events;
  private long scripted = START_OF_TIME;

  public TestStreamStep(String name, TestStream<?> stream) {
    super(name, List.of(), Trait.UNBOUNDED, Trait.SHARES_OUTPUT);
    events = stream.getEvents().iterator();
  }

  @Override
  protected long takeTurn(Run run, long watermark) {
    run.markBusy();
    if (!events.hasNext()) {
      return END_OF_TIME;
    }
    TestStream.Event<?> event = events.next();
    if (event instanceof TestStream.ElementEvent<?> added) {
      List<TimestampedValue<?>> elements = new ArrayList<>();
      added.getElements().forEach(elements::add);
      int count = Math.max(1, Task.countFor(elements.size() / LEAST_TASK_ELEMENTS, run));
      run.execute(this, Task.sharing(elements, count, this::emit));
    } else if (event instanceof TestStream.WatermarkEvent<?> advanced) {
      scripted = advanced.getWatermark().getMillis();
    } else {
      run.clock().advance(((TestStream.ProcessingTimeEvent<?>) event).getProcessingTimeAdvance());
    }
    return scripted;
  }

  private void emit(List<TimestampedValue<?>> elements, Worker worker) {
    Output output = worker.output(output());
    for (TimestampedValue<?> element : elements) {
      output.emit(element.getValue(), Envelope.DEFAULT.at(element.getTimestamp()));
    }
  }
}
