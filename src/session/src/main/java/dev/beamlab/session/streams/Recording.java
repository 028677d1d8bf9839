package dev.beamlab.session.streams;

import dev.beamlab.session.cache.Store;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.WindowedValue;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a stream as a TestStream: its elements, its watermark and the passing of processing
 * time, in their order. So what was late stays late, and timers fire between the same elements.
 */
public final class Recording<T> implements Store {
  public static final int MOST_ELEMENTS = 1_000_000;

  private final Coder<T> coder;
  private final List<TestStream.Event<T>> events = new ArrayList<>();
  private List<TimestampedValue<T>> batch = new ArrayList<>();
  private Instant watermark = BoundedWindow.TIMESTAMP_MIN_VALUE;
  private @Nullable Instant now;

  /** Time that has passed with nothing to record; an idle stream should not fill memory. */
  private long unrecordedMillis;

  private long elements;

  public Recording(Coder<T> coder) {
    this.coder = coder;
  }

  public synchronized void add(WindowedValue<T> element) {
    if (!isFull()) {
      recordTime();
      batch.add(TimestampedValue.of(element.getValue(), element.getTimestamp()));
      elements++;
    }
  }

  public synchronized void time(Instant newWatermark, Instant processingTime) {
    if (isFull()) {
      return;
    }
    unrecordedMillis += now == null ? 0 : Math.max(0, processingTime.getMillis() - now.getMillis());
    now = processingTime;
    if (newWatermark.isAfter(watermark)) {
      recordTime();
      endBatch();
      watermark = newWatermark;
      events.add(TestStream.WatermarkEvent.advanceTo(newWatermark));
    }
  }

  public synchronized long elements() {
    return elements;
  }

  public synchronized boolean isFull() {
    return elements == MOST_ELEMENTS;
  }

  @Override
  public synchronized void seal() {
    recordTime();
    endBatch();
    if (watermark.isBefore(BoundedWindow.TIMESTAMP_MAX_VALUE)) {
      events.add(TestStream.WatermarkEvent.advanceTo(BoundedWindow.TIMESTAMP_MAX_VALUE));
    }
  }

  @Override
  public synchronized TestStream<T> replay() {
    return TestStream.fromRawEvents(coder, List.copyOf(events));
  }

  @Override
  public synchronized void close() {
    events.clear();
  }

  private void recordTime() {
    if (unrecordedMillis > 0) {
      endBatch();
      events.add(TestStream.ProcessingTimeEvent.advanceBy(Duration.millis(unrecordedMillis)));
      unrecordedMillis = 0;
    }
  }

  private void endBatch() {
    if (!batch.isEmpty()) {
      events.add(TestStream.ElementEvent.add(batch));
      batch = new ArrayList<>();
    }
  }
}
