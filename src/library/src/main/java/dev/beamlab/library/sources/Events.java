package dev.beamlab.library.sources;

import static org.apache.commons.lang3.Validate.isTrue;

import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.schemas.NoSuchSchemaException;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A scripted stream: Beam's {@link TestStream} in fewer words. Things happen in the order written,
 * and at the end the watermark goes to the end of time.
 *
 * <pre>{@code
 * p.apply(events().at("12:00:10", "owl").watermark("12:01").at("12:00:50", "late owl"))
 * }</pre>
 *
 * <p>A time is a time of day on 1970-01-01, such as "12:00" or "12:00:05.250", or a whole one, such
 * as "2027-01-03T12:00", in UTC unless it has an offset. The output is unbounded and in the global
 * window.
 */
@SuppressWarnings("serial") // Serializable only by inheritance.
public final class Events<T> extends PTransform<PBegin, PCollection<T>> {
  /** A script with no elements yet. The first decide its type. */
  public static final class Start {
    /** Starts with elements that have this event time. */
    @SafeVarargs
    @SuppressWarnings("unchecked") // The stand-in never codes anything.
    public final <T> Events<T> at(String time, T first, T... more) {
      TestStream.Builder<T> empty = TestStream.create((Coder<T>) VoidCoder.of());
      return new Events<>(empty, first, null, Long.MIN_VALUE).at(time, first, more);
    }
  }

  /** Its coder is a stand-in, since the real one is found only when the script is applied. */
  private final transient TestStream.Builder<T> script;

  private final transient T example;
  private final transient @Nullable Coder<T> coder;
  private final long watermark;

  private Events(
      TestStream.Builder<T> script, T example, @Nullable Coder<T> coder, long watermark) {
    super("Events");
    this.script = script;
    this.example = example;
    this.coder = coder;
    this.watermark = watermark;
  }

  /** Elements with this event time arrive together. */
  @SafeVarargs
  @SuppressWarnings("unchecked") // The array holds only what its type says.
  public final Events<T> at(String time, T first, T... more) {
    Instant instant = parse(time);
    TimestampedValue<T>[] rest = (TimestampedValue<T>[]) new TimestampedValue<?>[more.length];
    for (int i = 0; i < more.length; i++) {
      rest[i] = TimestampedValue.of(more[i], instant);
    }
    TimestampedValue<T> head = TimestampedValue.of(first, instant);
    return new Events<>(script.addElements(head, rest), example, coder, watermark);
  }

  /** The watermark moves on to this time. */
  public Events<T> watermark(String time) {
    Instant instant = parse(time);
    isTrue(
        instant.getMillis() >= watermark,
        "The watermark cannot go back to " + time + ". For late data, go back with at(...).");
    return new Events<>(script.advanceWatermarkTo(instant), example, coder, instant.getMillis());
  }

  /** Processing time moves on by this much, with no real wait. */
  public Events<T> pause(Duration duration) {
    isTrue(duration.getMillis() > 0, "A pause must be longer than zero, not " + duration);
    return new Events<>(script.advanceProcessingTime(duration), example, coder, watermark);
  }

  /** Uses this coder, instead of the one that suits the first element. */
  public Events<T> withCoder(Coder<T> chosen) {
    return new Events<>(script, example, chosen, watermark);
  }

  @Override
  @SuppressWarnings("unchecked") // The coder was found from a value of type T.
  public PCollection<T> expand(PBegin input) {
    Coder<T> chosen = coder != null ? coder : (Coder<T>) coderOf(example, input.getPipeline());
    return input.apply(
        TestStream.fromRawEvents(chosen, script.advanceWatermarkToInfinity().getEvents()));
  }

  private static Coder<?> coderOf(@Nullable Object value, Pipeline pipeline) {
    String remedy = " Name one with withCoder(...).";
    if (value == null) {
      throw new IllegalArgumentException("A null does not tell which coder to use." + remedy);
    } else if (value instanceof KV<?, ?> pair) {
      return KvCoder.of(coderOf(pair.getKey(), pipeline), coderOf(pair.getValue(), pipeline));
    } else if (value instanceof Row row) {
      return SchemaCoder.of(row.getSchema());
    }
    try {
      return pipeline.getSchemaRegistry().getSchemaCoder(value.getClass());
    } catch (NoSuchSchemaException noSchema) {
      try {
        return pipeline.getCoderRegistry().getCoder(value.getClass());
      } catch (CannotProvideCoderException e) {
        throw new IllegalArgumentException(
            "There is no coder for " + value.getClass().getSimpleName() + "." + remedy, e);
      }
    }
  }

  private static Instant parse(String time) {
    try {
      if (!time.contains("T")) {
        String padded = time.indexOf(':') == 1 ? "0" + time : time;
        return Instant.ofEpochMilli(LocalTime.parse(padded).toNanoOfDay() / 1_000_000);
      }
      Object parsed =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              time, OffsetDateTime::from, LocalDateTime::from);
      OffsetDateTime whole =
          parsed instanceof LocalDateTime local
              ? local.atOffset(ZoneOffset.UTC)
              : (OffsetDateTime) parsed;
      return Instant.ofEpochMilli(whole.toInstant().toEpochMilli());
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "\"" + time + "\" is not a time. Write \"12:00\", \"12:00:05\" or \"2027-01-03T12:00\".");
    }
  }
}
