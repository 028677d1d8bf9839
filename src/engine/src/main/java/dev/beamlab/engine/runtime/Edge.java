package dev.beamlab.engine.runtime;

import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.WindowingStrategy;

/** A PCollection in the plan. */
public final class Edge {
  final Step producer;
  final List<Step> consumers = new ArrayList<>();
  private final Coder<Object> coder;
  private final WindowingStrategy<Object, BoundedWindow> windowing;
  int id;

  @SuppressWarnings("unchecked") // Beam checked the element types when the graph was built.
  Edge(Step producer, Coder<?> coder, WindowingStrategy<?, ?> windowing) {
    this.producer = producer;
    this.coder = (Coder<Object>) coder;
    this.windowing = (WindowingStrategy<Object, BoundedWindow>) windowing;
  }

  public Coder<Object> coder() {
    return coder;
  }

  @SuppressWarnings("unchecked") // Beam requires a KvCoder of every keyed step's input.
  public KvCoder<Object, Object> kvCoder() {
    return (KvCoder<Object, Object>) (Coder<?>) coder;
  }

  public WindowingStrategy<Object, BoundedWindow> windowing() {
    return windowing;
  }

  public Coder<BoundedWindow> windowCoder() {
    return windowing.getWindowFn().windowCoder();
  }

  /** Whether a stream is upstream, so that the watermark moves gradually and data can be late. */
  public boolean isStreaming() {
    return producer.streaming;
  }
}
