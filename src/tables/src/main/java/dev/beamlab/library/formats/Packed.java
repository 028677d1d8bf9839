package dev.beamlab.library.formats;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Period;
import java.util.UUID;

/** Values that Parquet and Avro pack into bytes in the same way. */
final class Packed {
  private Packed() {}

  static UUID uuid(ByteBuffer bytes) {
    return new UUID(bytes.order(ByteOrder.BIG_ENDIAN).getLong(), bytes.getLong());
  }

  /** Months, days and milliseconds, as ISO 8601 spells them. */
  static String interval(ByteBuffer bytes) {
    Period period = Period.of(0, bytes.order(ByteOrder.LITTLE_ENDIAN).getInt(), bytes.getInt());
    return period
        + Duration.ofMillis(Integer.toUnsignedLong(bytes.getInt())).toString().substring(1);
  }
}
