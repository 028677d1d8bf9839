package dev.beamlab.engine.keyed;

import dev.beamlab.engine.runtime.Copier;
import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.store.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.runners.core.LateDataUtils;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.WindowedValue;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** A step that works by key and window, and so can drop late data, wait, and have hot keys. */
public abstract class WindowedStep extends Step {
  private static final int KEPT_DROPS = 1000;

  /** An element that arrived after its window had expired, and the processing time then. */
  public record Drop(WindowedValue<?> element, Instant watermark, Instant time) {}

  private final List<Drop> drops = new ArrayList<>();
  private final HotKeys hotKeys = new HotKeys();
  private long dropped;
  private volatile @Nullable BoundedWindow earliestWaiting;

  WindowedStep(String name, Edge input, Trait... traits) {
    super(name, List.of(input), traits);
  }

  /** Tells whether the element is too late, and if so records it. */
  final boolean drop(Run run, KV<?, ?> element, Envelope envelope) throws IOException {
    long watermark = inputWatermark();
    if (!isStreaming()
        || envelope.window().maxTimestamp().getMillis() >= watermark
        || LateDataUtils.garbageCollectionTime(envelope.window(), input().windowing()).getMillis()
            >= watermark) {
      return false;
    }
    synchronized (drops) {
      if (dropped++ < KEPT_DROPS) {
        Object copy = new Copier(input().coder()).copy(element);
        drops.add(
            new Drop(envelope.around(copy), Instant.ofEpochMilli(watermark), run.clock().now()));
      }
    }
    return true;
  }

  public final long droppedCount() {
    synchronized (drops) {
      return dropped;
    }
  }

  /** The first of the dropped elements. */
  public final List<Drop> drops() {
    synchronized (drops) {
      return List.copyOf(drops);
    }
  }

  final HotKeys keyCounts() {
    return hotKeys;
  }

  /** The keys with the most elements, most first. Counted only in a profiled run. */
  public final List<KV<Object, Long>> hotKeys() {
    return hotKeys.top(new Keys(input().kvCoder().getKeyCoder()));
  }

  public final @Nullable BoundedWindow earliestWaiting() {
    return earliestWaiting;
  }

  final void setEarliestWaiting(@Nullable BoundedWindow window) {
    earliestWaiting = window;
  }

  static @Nullable BoundedWindow earlier(@Nullable BoundedWindow a, @Nullable BoundedWindow b) {
    return a == null || (b != null && b.maxTimestamp().isBefore(a.maxTimestamp())) ? b : a;
  }
}
