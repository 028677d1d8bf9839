package dev.beamlab.engine.runtime;

import dev.beamlab.engine.store.Scratch;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.beam.sdk.PipelineResult.State;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.util.UserCodeException;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a plan, as a loop of rounds. In a round each step takes a turn, upstream first,
 * so that all elements read have arrived everywhere before any watermark passes them. A bounded
 * pipeline is the case that needs one round. Reading waits for the round's end, which is what keeps
 * a fast source from running ahead of a slow step.
 */
public final class Run {
  /** How long a stopped run waits for user code that ignores interruption. */
  private static final long GRACE_MILLIS = 2000;

  /** The pause between rounds when no source has a backlog, which also batches a trickle. */
  private static final long IDLE_MILLIS = 10;

  /** The first throwable of a run, with the step and the element that caused it. */
  public record Failure(Step step, boolean hasElement, @Nullable Object element, Throwable cause) {}

  final Abort abort = new Abort();
  private final Plan plan;
  private final PipelineOptions options;
  private final RunSettings settings;
  private final Scratch scratch;
  private final WorkerThreads crew;
  private final Counts counts;
  private final Acknowledgements acknowledgements;
  private final AtomicInteger unsatisfied = new AtomicInteger();
  private volatile Step current;
  // Kept as fields, because recording an OutOfMemoryError must not allocate.
  private @Nullable Step failedStep;
  private boolean hasFailedElement;
  private @Nullable Object failedElement;
  private @Nullable Throwable cause;
  private volatile State outcome = State.RUNNING;
  private volatile long stoppedAt;
  private volatile boolean ended;
  private volatile boolean busy;

  public Run(Plan plan, PipelineOptions options, RunSettings settings) {
    this.plan = plan;
    this.options = options;
    this.settings = settings;
    long memory = settings.memoryBytes() > 0 ? settings.memoryBytes() : shareOfHeap();
    scratch = new Scratch(memory, settings.parallelism());
    crew = new WorkerThreads(this, plan);
    counts = new Counts(plan, crew.workers);
    acknowledgements = new Acknowledgements(plan.steps());
    current = plan.steps().get(0);
    for (Step step : plan.steps()) {
      unsatisfied.addAndGet(step.has(Step.Trait.ENDS_EARLY) ? 1 : 0);
    }
  }

  private static long shareOfHeap() {
    Runtime heap = Runtime.getRuntime();
    long free = heap.maxMemory() - (heap.totalMemory() - heap.freeMemory());
    return Math.max(heap.maxMemory() / 16, Math.min(heap.maxMemory() / 4, free / 2));
  }

  public void start() {
    crew.hire(this::runRounds, this::cleanUp);
  }

  private void runRounds(Worker worker) {
    try {
      acknowledge(worker, false);
      while (!runRound(worker)) {
        if (!busy) {
          Thread.sleep(IDLE_MILLIS);
        }
      }
    } catch (Throwable t) {
      fail(current, t);
    } finally {
      crew.dismiss(false);
    }
  }

  private boolean runRound(Worker worker) throws Exception {
    busy = false;
    boolean done = true;
    for (Step step : plan.steps()) {
      if (step.outputWatermark() < Step.END_OF_TIME) {
        worker.stopIfAsked();
        current = step;
        worker.enter(step.id);
        step.advance(this);
        worker.leave();
        done &= step.outputWatermark() >= Step.END_OF_TIME;
      }
    }
    acknowledge(worker, done);
    return done;
  }

  private void acknowledge(Worker worker, boolean done) {
    if (settings.acknowledge()) {
      acknowledgements.startRound(this);
      acknowledgements.finalizeDue(this, worker, done);
    }
  }

  private void cleanUp() {
    try {
      while (!crew.join(GRACE_MILLIS / 8) && !isPastGrace()) {
        // Another worker is still in user code.
      }
    } catch (InterruptedException expected) {
      // Cleaning up matters more than waiting.
    }
    for (Step step : plan.steps()) {
      try {
        step.close();
      } catch (Throwable t) {
        fail(step, t);
      }
    }
    try {
      scratch.close();
    } catch (IOException e) {
      fail(current, e);
    }
    stop(State.DONE);
    ended = true;
  }

  /** Runs the tasks of a step's turn, each as a bundle, and returns when all have finished. */
  public void execute(Step step, List<Task> tasks) {
    if (!tasks.isEmpty()) {
      crew.execute(step, tasks);
    }
  }

  /** Says that there is more to do at once, so the next round should not wait. */
  public void markBusy() {
    busy = true;
  }

  /**
   * If the run acknowledges, calls back once no later step keeps anything that came of what this
   * step has emitted up to the end of this round.
   */
  public void whenWritten(Step step, DoFn.BundleFinalizer.Callback callback) {
    if (settings.acknowledge()) {
      acknowledgements.add(step, callback);
    }
  }

  /** Called once by each step that ends the run early; the last of them ends it. */
  public void satisfied() {
    if (unsatisfied.decrementAndGet() == 0) {
      stop(State.DONE);
      throw abort;
    }
  }

  public Abort fail(Step step, Throwable thrown) {
    return fail(step, false, null, thrown);
  }

  public Abort failOn(Step step, @Nullable Object element, Throwable thrown) {
    return fail(step, true, element, thrown);
  }

  private synchronized Abort fail(
      Step step, boolean hasElement, @Nullable Object element, Throwable thrown) {
    if (outcome == State.RUNNING) {
      failedStep = step;
      hasFailedElement = hasElement;
      failedElement = element;
      cause = thrown;
      stop(State.FAILED);
    }
    return abort;
  }

  private static Throwable unwrap(Throwable thrown) {
    while (thrown instanceof UserCodeException && thrown.getCause() != null) {
      thrown = thrown.getCause();
    }
    return thrown;
  }

  public void cancel() {
    stop(State.CANCELLED);
  }

  /** The first reason to stop is the outcome; what is thrown later only results from it. */
  private synchronized void stop(State reason) {
    if (outcome == State.RUNNING) {
      stoppedAt = System.nanoTime();
      outcome = reason;
      crew.dismiss(true);
    }
  }

  private boolean isPastGrace() {
    return outcome != State.RUNNING
        && System.nanoTime() - stoppedAt > TimeUnit.MILLISECONDS.toNanos(GRACE_MILLIS);
  }

  public State state() {
    return ended || isPastGrace() ? outcome : State.RUNNING;
  }

  /** Waits for the threads to end, for at most this long, and returns the state then. */
  public State await(long millis) throws InterruptedException {
    long start = System.nanoTime();
    long left = millis;
    while (left > 0 && !crew.join(Math.min(left, GRACE_MILLIS / 8)) && !isPastGrace()) {
      left = millis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }
    return state();
  }

  public synchronized @Nullable Failure failure() {
    return failedStep == null || cause == null
        ? null
        : new Failure(failedStep, hasFailedElement, failedElement, unwrap(cause));
  }

  public List<Step> steps() {
    return plan.steps();
  }

  public Step currentStep() {
    return current;
  }

  public double fractionOfTurn() {
    return crew.fractionDone();
  }

  public Counts counts() {
    return counts;
  }

  public PipelineOptions options() {
    return options;
  }

  public RunSettings settings() {
    return settings;
  }

  public Scratch scratch() {
    return scratch;
  }

  public Clock clock() {
    return plan.clock;
  }

  /** Into how many pieces work is cut: several for each worker, to even out their sizes. */
  public int lanes() {
    return 4 * settings.parallelism();
  }
}
