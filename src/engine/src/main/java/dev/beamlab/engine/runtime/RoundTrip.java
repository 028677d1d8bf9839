package dev.beamlab.engine.runtime;

import dev.beamlab.engine.store.ByteSource;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.DelegateCoder;
import org.apache.beam.sdk.coders.IterableLikeCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/** Decodes an element, and refuses it if its coder has not given it back. */
final class RoundTrip {
  private RoundTrip() {}

  static @Nullable Object decode(Coder<Object> coder, @Nullable Object value, byte[] bytes)
      throws IOException {
    // One byte more shows up a coder that would swallow the elements stored after this one.
    ByteSource in = new ByteSource(Arrays.copyOf(bytes, bytes.length + 1));
    Object decoded = coder.decode(in);
    if (in.available() != 1) {
      throw new CoderException(
          String.format(
              "%s wrote %d bytes for %s but read %s. A coder's decode must read exactly what its"
                  + " encode wrote: write the length before anything of varying size.",
              coder,
              bytes.length,
              value,
              in.available() == 0 ? "past them" : "only " + (bytes.length + 1 - in.available())));
    }
    // The first search, which takes equals() on trust, saves most values a second decoding.
    String loss =
        lossIn(coder, value, decoded, decoded) == null
            ? null
            : lossIn(coder, value, decoded, coder.decode(new ByteSource(bytes)));
    if (loss != null) {
      throw new CoderException(
          String.format(
              "%s cannot round-trip %s: it came back as %s%s. Give the collection a coder that"
                  + " keeps every field that equals() compares.",
              coder, value, decoded, loss));
    }
    return decoded;
  }

  /**
   * Says where the value differs from two decodings which, being equal, show equals() to be usable.
   * Null if it does not.
   */
  private static @Nullable String lossIn(
      Coder<?> coder, @Nullable Object value, @Nullable Object decoded, @Nullable Object again) {
    if (value == null || decoded == null || again == null) {
      return (value == null) == (decoded == null) ? null : "";
    }
    if (coder instanceof NullableCoder<?> nullable) {
      return lossIn(nullable.getValueCoder(), value, decoded, again);
    }
    if (coder instanceof KvCoder<?, ?> kv
        && value instanceof KV<?, ?> a
        && decoded instanceof KV<?, ?> b
        && again instanceof KV<?, ?> c) {
      String loss = lossIn(kv.getKeyCoder(), a.getKey(), b.getKey(), c.getKey());
      return loss != null
          ? loss
          : lossIn(kv.getValueCoder(), a.getValue(), b.getValue(), c.getValue());
    }
    if (coder instanceof IterableLikeCoder<?, ?> iterable) {
      if (value instanceof List<?> a
          && decoded instanceof List<?> b
          && again instanceof List<?> c) {
        Iterator<?> originals = a.iterator();
        for (int i = 0; i < b.size() && originals.hasNext(); i++) {
          String loss = lossIn(iterable.getElemCoder(), originals.next(), b.get(i), c.get(i));
          if (loss != null) {
            return loss;
          }
        }
      }
      return null;
    }
    // Many of Beam's coders change values by design: they drop a time zone, or narrow a JSON
    // number.
    boolean exact =
        coder instanceof SerializableCoder || coder instanceof DelegateCoder || !isBeams(coder);
    return exact
            && !isBeams(value)
            && value.getClass() == decoded.getClass()
            && ObjectFields.hasEquals(value)
            && !value.equals(decoded)
            && decoded.equals(again)
        ? changedFields(value, decoded)
        : null;
  }

  private static String changedFields(Object value, Object decoded) {
    Map<Field, @Nullable Object> after = ObjectFields.of(decoded);
    StringBuilder text = new StringBuilder();
    ObjectFields.of(value)
        .forEach(
            (field, before) -> {
              if (!Objects.deepEquals(before, after.get(field))) {
                text.append(
                    String.format(
                        ", with %s for %s in the field %s",
                        after.get(field), before, field.getName()));
              }
            });
    return text.toString();
  }

  private static boolean isBeams(Object object) {
    return object.getClass().getName().startsWith("org.apache.beam.");
  }
}
