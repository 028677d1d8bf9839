package dev.beamlab.engine.runtime;

import java.util.ArrayList;
import java.util.List;

/** One bundle's worth of a step's turn. */
@FunctionalInterface
public interface Task {
  void run(Worker worker) throws Exception;

  /** Into how many tasks to cut this many elements, each of which may be a lot of work. */
  static int countFor(long elements, Run run) {
    return (int) Math.min(elements, run.lanes());
  }

  /** What a task does with its share of some items. */
  interface Share<T> {
    void run(List<T> items, Worker worker) throws Exception;
  }

  /** Cuts items into this many consecutive shares, a task for each. */
  static <T> List<Task> sharing(List<T> items, int count, Share<T> work) {
    List<Task> tasks = new ArrayList<>();
    long size = items.size();
    for (int i = 0; i < count; i++) {
      List<T> share = items.subList((int) (size * i / count), (int) (size * (i + 1) / count));
      tasks.add(worker -> work.run(share, worker));
    }
    return tasks;
  }
}
