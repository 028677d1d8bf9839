package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Task;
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
      long size = elements.size();
      int count = Math.max(1, Task.countFor(size / LEAST_TASK_ELEMENTS, run));
      List<Task> tasks = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        List<TimestampedValue<?>> share =
            elements.subList((int) (size * i / count), (int) (size * (i + 1) / count));
        tasks.add(worker -> emit(share, worker.output(output())));
      }
      run.execute(this, tasks);
    } else if (event instanceof TestStream.WatermarkEvent<?> advanced) {
      scripted = advanced.getWatermark().getMillis();
    } else {
      run.clock().advance(((TestStream.ProcessingTimeEvent<?>) event).getProcessingTimeAdvance());
    }
    return scripted;
  }

  private static void emit(List<TimestampedValue<?>> elements, Output output) {
    for (TimestampedValue<?> element : elements) {
      output.emit(element.getValue(), Envelope.DEFAULT.at(element.getTimestamp()));
    }
  }
}
