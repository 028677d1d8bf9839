package dev.beamlab.engine.runtime;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.WindowingStrategy;

/**
 * A node of the plan. Elements are pushed into its {@link Operator}s, one per worker, by whichever
 * step is running. Once in each round, after everything upstream, it has a turn, in which it emits
 * whatever it has held back and the watermark now allows.
 */
public abstract class Step {
  public static final long START_OF_TIME = BoundedWindow.TIMESTAMP_MIN_VALUE.getMillis();
  public static final long END_OF_TIME = BoundedWindow.TIMESTAMP_MAX_VALUE.getMillis();

  /** The furthest that a step with work left may let the watermark go: no window has expired. */
  public static final long UNFINISHED = GlobalWindow.INSTANCE.maxTimestamp().getMillis();

  /**
   * The origin of elements for which no checkpoint or bundle waits. See {@link Acknowledgements}.
   */
  public static final long NO_ORIGIN = Long.MAX_VALUE;

  /** What a step may do with the objects it is given or has emitted. */
  public enum Trait {
    /** Emits a stream. */
    UNBOUNDED,

    /** May have checkpoints or bundles to finalize. */
    FINALIZES,
    /** Emits in the same call as it receives. */
    FUSED,
    /** Can be fused at a cost in parallelism, which is done on the way to an early end. */
    FUSIBLE,
    /** Ends the run once it has enough elements. */
    ENDS_EARLY,
    /** Only encodes or copies its input, so it needs no private copy. */
    READ_ONLY,
    /** Runs user code on the objects it receives or emits, and is checked for changing them. */
    USER_CODE,
    /** Emits objects that something else holds too. */
    SHARES_OUTPUT,
    /** Emits only what its output's coder has just decoded. */
    DECODED,
    /** Was added by the planner, and has no line in the profile. */
    INTERNAL
  }

  private final String name;
  private final Set<Trait> traits = java.util.EnumSet.noneOf(Trait.class);
  final List<Edge> inputs;
  final List<Edge> outputs = new ArrayList<>();
  final List<Step> views = new ArrayList<>();
  final boolean streaming;
  int id;
  boolean hurried;
  long origin = NO_ORIGIN;
  private volatile long inputWatermark = START_OF_TIME;
  private volatile long outputWatermark = START_OF_TIME;

  protected Step(String name, List<Edge> inputs, Trait... traits) {
    this.name = name;
    this.inputs = inputs;
    Collections.addAll(this.traits, traits);
    boolean anyStream = has(Trait.UNBOUNDED);
    for (Edge input : inputs) {
      input.consumers.add(this);
      anyStream |= input.isStreaming();
    }
    streaming = anyStream;
  }

  public final String name() {
    return name;
  }

  public final boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public final Step with(Trait trait) {
    traits.add(trait);
    return this;
  }

  public final Edge addOutput(Coder<?> coder, WindowingStrategy<?, ?> windowing) {
    Edge edge = new Edge(this, coder, windowing);
    outputs.add(edge);
    return edge;
  }

  /** Makes the view take its turn before this step. */
  protected final void waitFor(Step view) {
    views.add(view);
  }

  protected final Edge input() {
    return inputs.get(0);
  }

  protected final Edge output() {
    return outputs.get(0);
  }

  protected final List<Edge> outputs() {
    return outputs;
  }

  protected final boolean isStreaming() {
    return streaming;
  }

  /** Whether this step's output can end the run early, so that order matters more than speed. */
  protected final boolean isHurried() {
    return hurried;
  }

  /** The watermark as of the last turn, which is what arriving elements are late against. */
  public final long inputWatermark() {
    return inputWatermark;
  }

  public final long outputWatermark() {
    return outputWatermark;
  }

  /** The origin to keep with any element that arrives in this round and outlasts it. */
  protected final long origin() {
    return origin;
  }

  /** The oldest origin of the elements of which more may come. Asked between rounds. */
  protected long oldestKept(Run run) {
    return NO_ORIGIN;
  }

  protected Operator newOperator(Worker worker) {
    throw new IllegalStateException(name + " takes no input");
  }

  /**
   * Does the work that is due as the input watermark moves to {@code watermark}.
   *
   * @return how far the output watermark may go, as far as this step's pending work is concerned
   */
  protected long takeTurn(Run run, long watermark) throws Exception {
    return END_OF_TIME;
  }

  /** How much of the watermark on offer to take in this turn. */
  protected long admit(Run run, long watermark) throws InterruptedException {
    return watermark;
  }

  /** Frees what the step holds, however the run ended. */
  protected void close() throws Exception {}

  final void advance(Run run) throws Exception {
    long watermark = END_OF_TIME;
    for (Edge input : inputs) {
      watermark = Math.min(watermark, input.producer.outputWatermark);
    }
    if (!streaming && watermark < END_OF_TIME) {
      watermark = START_OF_TIME;
    }
    watermark = admit(run, watermark);
    long hold = takeTurn(run, watermark);
    inputWatermark = watermark;
    outputWatermark = Math.max(outputWatermark, Math.min(watermark, hold));
  }
}
