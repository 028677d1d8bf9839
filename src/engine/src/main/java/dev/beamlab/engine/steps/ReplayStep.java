package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Task;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.beam.sdk.values.WindowedValue;

/** Emits elements that are already in this process, each part as a bundle. */
public final class ReplayStep extends Step {
  private final List<? extends Iterable<? extends WindowedValue<?>>> parts;

  public ReplayStep(String name, List<? extends Iterable<? extends WindowedValue<?>>> parts) {
    super(name, List.of(), Trait.SHARES_OUTPUT);
    this.parts = parts;
  }

  @Override
  protected long takeTurn(Run run, long watermark) {
    List<Task> tasks = new ArrayList<>();
    for (Iterable<? extends WindowedValue<?>> part : parts) {
      tasks.add(worker -> emit(part.iterator(), worker.output(output())));
    }
    run.execute(this, tasks);
    return END_OF_TIME;
  }

  private static void emit(Iterator<? extends WindowedValue<?>> elements, Output output)
      throws Exception {
    try (AutoCloseable unused = elements instanceof AutoCloseable open ? open : null) {
      while (elements.hasNext()) {
        output.emit(elements.next());
      }
    }
  }
}
