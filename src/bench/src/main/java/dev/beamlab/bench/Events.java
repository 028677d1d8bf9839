package dev.beamlab.bench;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stream of keyed events, one per millisecond of event time and slightly out of order, whose
 * watermark follows them and goes to the end of time after the last.
 */
final class Events extends UnboundedSource<KV<String, Long>, UnboundedSource.CheckpointMark> {
  private static final long serialVersionUID = 1;
  private static final int DISORDER_MILLIS = 100;
  private static final int ACTIVE_USERS = 1000;

  private final long count;
  private final long perSecond;
  private final int first;
  private final int stride;

  /** With a rate of 0, events come as fast as they are read. */
  Events(long count, long perSecond) {
    this(count, perSecond, 0, 1);
  }

  private Events(long count, long perSecond, int first, int stride) {
    this.count = count;
    this.perSecond = perSecond;
    this.first = first;
    this.stride = stride;
  }

  @Override
  public List<Events> split(int parts, PipelineOptions options) {
    return IntStream.range(0, parts).mapToObj(i -> new Events(count, perSecond, i, parts)).toList();
  }

  @Override
  public Coder<KV<String, Long>> getOutputCoder() {
    return KvCoder.of(StringUtf8Coder.of(), VarLongCoder.of());
  }

  /** The next event of a split. */
  private record Mark(long next) implements CheckpointMark, Serializable {
    @Override
    public void finalizeCheckpoint() {}
  }

  @Override
  @SuppressWarnings("unchecked") // Every mark is a Mark.
  public Coder<CheckpointMark> getCheckpointMarkCoder() {
    return (Coder<CheckpointMark>) (Coder<?>) SerializableCoder.of(Mark.class);
  }

  @Override
  public UnboundedReader<KV<String, Long>> createReader(
      PipelineOptions options, @Nullable CheckpointMark from) {
    return new UnboundedReader<>() {
      private final long started = System.nanoTime();
      private long next = from instanceof Mark mark ? mark.next() : first;
      private long current;

      @Override
      public boolean start() {
        return advance();
      }

      @Override
      public boolean advance() {
        if (next >= count
            || (perSecond > 0
                && next > (System.nanoTime() - started) / 1_000_000 * perSecond / 1000)) {
          return false;
        }
        current = next;
        next += stride;
        return true;
      }

      private long scattered() {
        long bits = current * 0x9E3779B97F4A7C15L;
        return ((bits ^ (bits >>> 31)) * 0x9E3779B97F4A7C15L) >>> 20;
      }

      /** Users come and go, so that old keys must be forgotten. */
      @Override
      public KV<String, Long> getCurrent() {
        return KV.of("user " + (current / 100 + scattered() % ACTIVE_USERS), current % 100);
      }

      @Override
      public Instant getCurrentTimestamp() {
        return Instant.ofEpochMilli(current + (scattered() >>> 20) % DISORDER_MILLIS);
      }

      @Override
      public Instant getWatermark() {
        return next >= count ? BoundedWindow.TIMESTAMP_MAX_VALUE : Instant.ofEpochMilli(current);
      }

      @Override
      public CheckpointMark getCheckpointMark() {
        return new Mark(next);
      }

      @Override
      public Events getCurrentSource() {
        return Events.this;
      }

      @Override
      public void close() {}
    };
  }
}
