package dev.beamlab.engine.runtime;

/** One bundle's worth of a step's turn. */
@FunctionalInterface
public interface Task {
  void run(Worker worker) throws Exception;

  /** Into how many tasks to cut this many elements, each of which may be a lot of work. */
  static int countFor(long elements, Run run) {
    return (int) Math.min(elements, run.lanes());
  }
}
