package dev.beamlab.engine;

import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowingStrategy;

/**
 * Feeds elements that are already in this process, with their windows, timestamps and panes, as a
 * bounded collection. Only {@link FusedRunner} can run it.
 *
 * <p>The parts are not serialized. They are read in parallel, each by one thread, and steps get
 * copies of any value they could change. An iterator that is {@link AutoCloseable} is closed.
 */
@SuppressWarnings("serial") // Serializable only by inheritance.
public final class Replay<T> extends PTransform<PBegin, PCollection<T>> {
  private final transient List<Iterable<WindowedValue<T>>> parts;
  private final Coder<T> coder;
  private final WindowingStrategy<?, ?> windowing;

  private Replay(
      List<Iterable<WindowedValue<T>>> parts, Coder<T> coder, WindowingStrategy<?, ?> windowing) {
    this.parts = parts;
    this.coder = coder;
    this.windowing = windowing;
  }

  /** Replays the parts as a collection with this coder and windowing. */
  public static <T> Replay<T> of(
      List<? extends Iterable<WindowedValue<T>>> parts,
      Coder<T> coder,
      WindowingStrategy<?, ?> windowing) {
    return new Replay<>(List.copyOf(parts), coder, windowing);
  }

  @Override
  public PCollection<T> expand(PBegin input) {
    return PCollection.createPrimitiveOutputInternal(
        input.getPipeline(), windowing, PCollection.IsBounded.BOUNDED, coder);
  }

  List<Iterable<WindowedValue<T>>> parts() {
    return parts;
  }
}
