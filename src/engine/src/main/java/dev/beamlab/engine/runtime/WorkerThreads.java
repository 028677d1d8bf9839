package dev.beamlab.engine.runtime;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.beam.sdk.metrics.MetricsEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * A run's threads. The first runs the rounds; the others start when a turn first has tasks to
 * share.
 */
final class WorkerThreads {
  // Room for a fused chain of thousands of steps.
  private static final long STACK_BYTES = 8 << 20;

  private final Run run;
  private final Plan plan;
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  final List<Worker> workers = new CopyOnWriteArrayList<>();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile @Nullable Batch batch;
  private int nextPart;
  private boolean dismissed;

  private static final class Batch {
    final Step step;
    final List<Task> tasks;
    final int firstPart;
    final boolean shared;
    final AtomicInteger claimed = new AtomicInteger();
    final AtomicInteger finished = new AtomicInteger();

    Batch(Step step, List<Task> tasks, int firstPart) {
      this.step = step;
      this.tasks = tasks;
      this.firstPart = firstPart;
      this.shared = tasks.size() > 1 && !step.hurried;
    }
  }

  WorkerThreads(Run run, Plan plan) {
    this.run = run;
    this.plan = plan;
  }

  /** Adds a worker, whose thread does the job and then tears its operators down. */
  synchronized void hire(Consumer<Worker> job, Runnable last) {
    Worker worker = new Worker(run, workers.size(), plan);
    Runnable body =
        () -> {
          try {
            MetricsEnvironment.setCurrentContainer(worker.metrics);
            job.accept(worker);
          } finally {
            clearInterrupt();
            worker.close();
            last.run();
          }
        };
    Thread thread = new Thread(null, body, "beamlab-worker-" + worker.index(), STACK_BYTES);
    thread.setDaemon(true);
    thread.setContextClassLoader(loader);
    worker.stopping = dismissed;
    workers.add(worker);
    threads.add(thread);
    thread.start();
  }

  /** Runs the tasks as bundles, on the first worker's thread and the others. */
  void execute(Step step, List<Task> tasks) {
    Batch work = new Batch(step, tasks, nextPart);
    nextPart += tasks.size();
    batch = work;
    if (work.shared) {
      while (workers.size() < Math.min(tasks.size(), run.settings().parallelism())) {
        hire(this::help, () -> {});
      }
      synchronized (this) {
        notifyAll();
      }
    }
    work(work, workers.get(0));
    synchronized (this) {
      while (work.finished.get() < tasks.size() && !dismissed) {
        pause();
      }
    }
    batch = null;
    workers.get(0).stopIfAsked();
  }

  private void help(Worker worker) {
    Batch done = null;
    while (true) {
      Batch work;
      synchronized (this) {
        while (!dismissed && ((work = batch) == null || work == done || !work.shared)) {
          pause();
        }
        if (dismissed) {
          return;
        }
        work = batch;
      }
      if (work != null && work.shared) {
        work(work, worker);
        done = work;
      }
    }
  }

  private void work(Batch work, Worker worker) {
    for (int i; (i = work.claimed.getAndIncrement()) < work.tasks.size(); ) {
      worker.isAmongFirstParts = i < run.settings().parallelism();
      worker.runBundle(work.step, work.firstPart + i, work.tasks.get(i));
      if (work.finished.incrementAndGet() == work.tasks.size() && worker.index() > 0) {
        synchronized (this) {
          notifyAll();
        }
      }
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Every caller loops.
  private synchronized void pause() {
    try {
      wait();
    } catch (InterruptedException expected) {
      // Either the crew is dismissed, which the caller sees, or user code set the flag.
    }
  }

  private synchronized void clearInterrupt() {
    Thread.interrupted();
  }

  /** Ends the other threads once they are idle, or at once by interrupting them. */
  synchronized void dismiss(boolean interrupt) {
    if (interrupt && !dismissed) {
      for (int i = 0; i < threads.size(); i++) {
        workers.get(i).stopping = true;
        if (threads.get(i) != Thread.currentThread()) {
          threads.get(i).interrupt();
        }
      }
    }
    dismissed = true;
    notifyAll();
  }

  /** Waits up to this long for each other thread, and tells whether all have ended. */
  boolean join(long millis) throws InterruptedException {
    for (Thread thread : threads) {
      if (thread != Thread.currentThread()) {
        thread.join(millis);
        if (thread.isAlive()) {
          return false;
        }
      }
    }
    return true;
  }

  /** How much of the turn under way is done, or a negative number between turns. */
  double fractionDone() {
    Batch work = batch;
    if (work == null || work.step.streaming) {
      return -1;
    }
    double done = work.finished.get();
    for (Worker worker : workers) {
      done += worker.fractionOfTask;
    }
    return Math.min(1, done / work.tasks.size());
  }
}
