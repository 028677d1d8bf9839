package dev.beamlab.engine.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.Set;
import org.apache.beam.sdk.coders.BigEndianIntegerCoder;
import org.apache.beam.sdk.coders.BigEndianLongCoder;
import org.apache.beam.sdk.coders.BooleanCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/**
 * Turns keys into identities that are equal exactly when the keys' encodings are, as Beam defines
 * grouping. For one thread.
 */
public final class Keys {
  // Coders of immutable values that compare as their bytes do. SchemaCoder claims to be consistent
  // with equals whatever the class, so that claim is not used.
  private static final Set<Class<?>> PLAIN_CODERS =
      Set.of(
          StringUtf8Coder.class,
          VarIntCoder.class,
          VarLongCoder.class,
          BigEndianIntegerCoder.class,
          BigEndianLongCoder.class,
          BooleanCoder.class);
  private static final Encoded NOTHING = new Encoded(new byte[0]);

  private final Coder<Object> coder;
  private final boolean plain;
  private final ByteSink buffer = new ByteSink();

  public Keys(Coder<Object> coder) {
    this.coder = coder;
    this.plain = PLAIN_CODERS.contains(coder.getClass());
  }

  public Object identify(@Nullable Object key) throws IOException {
    return settle(guess(key));
  }

  /** The identity, unless {@link #settle} changes it. One that equals a known identity is right. */
  public Object guess(@Nullable Object key) throws IOException {
    if (plain && key != null) {
      return key;
    }
    return buffer.encode(coder, key).size() == 0 ? NOTHING : new Encoded(buffer.toArray());
  }

  /** UTF-8 makes every half of a surrogate pair, as a substring may leave, a question mark. */
  public static Object settle(Object guess) {
    return guess instanceof String text && !isWhole(text)
        ? new String(text.getBytes(UTF_8), UTF_8)
        : guess;
  }

  /** Whether the text has no half of a surrogate pair, and so survives UTF-8. */
  public static boolean isWhole(String text) {
    // The JIT removes this loop for text that the JVM stores as one byte a character.
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= Character.MIN_SURROGATE) {
        return text.codePoints().noneMatch(c -> Character.getType(c) == Character.SURROGATE);
      }
    }
    return true;
  }

  /** The key, as an object that nothing else can change. */
  public @Nullable Object keyOf(Object identity) throws IOException {
    return identity instanceof Encoded e ? coder.decode(new ByteSource(e.bytes)) : identity;
  }

  public void write(Object identity, ByteSink out) throws IOException {
    if (identity instanceof Encoded e) {
      VarInt.encode(e.bytes.length, out);
      out.write(e.bytes);
    } else {
      coder.encode(identity, out);
    }
  }

  public Object read(ByteSource in) throws IOException {
    return plain ? coder.decode(in) : new Encoded(in.readNBytes(VarInt.decodeInt(in)));
  }

  /** About how much memory an identity takes. */
  public static int weigh(Object identity) {
    if (identity instanceof String text) {
      return 48 + text.length();
    }
    return identity instanceof Encoded e ? 48 + e.bytes.length : 24;
  }

  /** A hash of the identity and the salt in which every bit depends on both. */
  public static int hash(Object identity, int salt) {
    // Long.hashCode folds the halves together, which collides on packed pairs.
    long h = identity instanceof Long number ? number : identity.hashCode();
    h = (h + salt * 0x632BE59BD9B4E019L) * 0x9E3779B97F4A7C15L;
    return (int) (((h ^ (h >>> 32)) * 0x9E3779B97F4A7C15L) >>> 32);
  }

  /** Picks one of {@code lanes} by the hash's high bits, leaving the low ones to hash tables. */
  public static int lane(int hash, int lanes) {
    return (int) (((hash & 0xffffffffL) * lanes) >>> 32);
  }

  private static final class Encoded {
    final byte[] bytes;
    final int hash;

    Encoded(byte[] bytes) {
      this.bytes = bytes;
      int h = 0;
      for (byte b : bytes) {
        // Arrays.hashCode's multiplier of 31 collides on keys made of small numbers.
        h = (h ^ b) * 0x01000193;
      }
      this.hash = h;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Encoded e && Arrays.equals(bytes, e.bytes);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
