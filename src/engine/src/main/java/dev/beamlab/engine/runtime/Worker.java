package dev.beamlab.engine.runtime;

import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** One thread's operators, outputs and counts. */
public final class Worker {
  private static final int NO_STEP = -1;

  private final Run run;
  private final int index;
  private final boolean timed;
  final @Nullable Operator[] operators;
  final @Nullable Output[] outputs;
  final long[] nanos;
  final StepMetrics metrics = new StepMetrics(this);
  private final PriorityQueue<Integer> inBundle = new PriorityQueue<>();
  private final ElementChecks checks;
  private int current = NO_STEP;
  private long since;
  private int part;
  private boolean closing;

  /** Whether the running bundle is one of the first of its turn, of which each worker has one. */
  boolean isAmongFirstParts;

  volatile boolean stopping;
  volatile double fractionOfTask;

  Worker(Run run, int index, Plan plan) {
    this.run = run;
    this.index = index;
    timed = run.settings().profile();
    operators = new Operator[plan.steps().size()];
    outputs = new Output[plan.edges()];
    nanos = new long[operators.length];
    checks = new ElementChecks(run);
  }

  public Run run() {
    return run;
  }

  public int index() {
    return index;
  }

  /** The running bundle's number. Numbers rise through a step's input in source order. */
  public int part() {
    return part;
  }

  public Operator operator(Step step) {
    Operator operator = operators[step.id];
    if (operator == null) {
      operator = step.newOperator(this);
      operators[step.id] = operator;
    }
    return operator;
  }

  public Output output(Edge edge) {
    Output output = outputs[edge.id];
    if (output == null) {
      output = new Output(edge, this);
      outputs[edge.id] = output;
    }
    return output;
  }

  public void stopIfAsked() {
    if (stopping) {
      throw run.abort;
    }
  }

  /** Whether the run has stopped and its DoFns are finishing. Throws if they are yet to unwind. */
  boolean discardsOutput() {
    if (!stopping) {
      return false;
    } else if (closing) {
      return true;
    }
    throw run.abort;
  }

  public void reportProgress(double fractionOfTask) {
    this.fractionOfTask = fractionOfTask;
  }

  ElementChecks checks() {
    return checks;
  }

  /** Attributes time and metrics to this step from now on, and returns the one before. */
  int enter(int step) {
    int previous = current;
    if (timed) {
      long now = System.nanoTime();
      if (previous != NO_STEP) {
        nanos[previous] += now - since;
      }
      since = now;
    }
    current = step;
    return previous;
  }

  void leave() {
    enter(NO_STEP);
  }

  int currentStep() {
    return current;
  }

  String currentStepName() {
    return current == NO_STEP ? "" : run.steps().get(current).name();
  }

  void opened(Operator operator) {
    inBundle.add(operator.step.id);
  }

  void runBundle(Step step, int part, Task task) {
    this.part = part;
    enter(step.id);
    try {
      stopIfAsked();
      task.run(this);
      // Upstream first, as finishing a bundle may emit.
      while (!inBundle.isEmpty()) {
        stopIfAsked();
        Objects.requireNonNull(operators[inBundle.remove()]).finish();
      }
      checks.finishBundle();
    } catch (Throwable t) {
      run.fail(step, t);
    }
    fractionOfTask = 0;
    leave();
  }

  void close() {
    closing = true;
    for (Operator operator : operators) {
      if (operator != null) {
        enter(operator.step.id);
        try {
          operator.close();
        } catch (Throwable t) {
          run.fail(operator.step, t);
        }
      }
    }
    leave();
  }
}
