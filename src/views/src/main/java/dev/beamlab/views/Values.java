package dev.beamlab.views;

import com.google.protobuf.ByteString;
import dev.beamlab.code.Holders;
import dev.beamlab.code.UserCode;
import dev.beamlab.library.elements.Declaration;
import dev.beamlab.library.elements.Fields;
import dev.beamlab.library.elements.Walker;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/** Writes any value as text for a screen, of bounded length. */
public final class Values extends Walker<String> {
  private static final int MAX_CHARACTERS = 1000;
  private static final int MAX_DEPTH = 6;

  /** At least this much has been written, so the walk can stop where the text will be cut. */
  private int written;

  private Values() {}

  /** The value for a table cell: a string as it is, strings inside other values in quotes. */
  public static String text(@Nullable Object value) {
    return value instanceof CharSequence text ? cut(text) : literal(value);
  }

  /** The value for a message: a string in quotes. */
  public static String literal(@Nullable Object value) {
    if (value instanceof Long || value instanceof Integer || value instanceof Boolean) {
      return value.toString();
    }
    return cut(new Values().walk(value, Declaration.NONE));
  }

  /** Whether the fields of such an object say more than its own {@code toString}. */
  public static boolean isShownByFields(Object value) {
    return UserCode.is(value.getClass());
  }

  /** Whether it has items, entries or fields. */
  static boolean isNested(Object value) {
    return value instanceof Map
        || Walker.isSequence(value)
        || Fields.forEach(
            value, Declaration.NONE, isShownByFields(value), (name, field, type) -> {});
  }

  @Override
  protected boolean stopsAt(int depth) {
    return depth > MAX_DEPTH || written > MAX_CHARACTERS;
  }

  @Override
  protected boolean isSingle(Object value) {
    return value instanceof ByteString;
  }

  @Override
  protected boolean opens(Object value, Declaration declared) {
    return isShownByFields(value);
  }

  @Override
  protected String single(@Nullable Object value) {
    String text = textOf(value);
    written += text.length();
    return text;
  }

  private static String textOf(@Nullable Object value) {
    if (value instanceof CharSequence text) {
      return '"' + cut(text) + '"';
    } else if (value instanceof BigDecimal number && Math.abs(number.scale()) < 40) {
      return number.toPlainString();
    } else if (value instanceof byte[] bytes) {
      return bytes(ByteBuffer.wrap(bytes));
    } else if (value instanceof ByteBuffer bytes) {
      return bytes(bytes.duplicate());
    } else if (value instanceof ByteString bytes) {
      return bytes(bytes.asReadOnlyByteBuffer());
    }
    try {
      return Holders.userNames(cut("" + value));
    } catch (RuntimeException | StackOverflowError e) {
      return "<toString threw " + e.getClass().getSimpleName() + ">";
    }
  }

  private static String bytes(ByteBuffer bytes) {
    var out = new StringBuilder(String.format(Locale.ROOT, "(%,d bytes)", bytes.remaining()));
    while (bytes.hasRemaining() && out.length() <= MAX_CHARACTERS) {
      HexFormat.of().toHexDigits(out.append(' '), bytes.get());
    }
    return out.toString();
  }

  @Override
  protected String items(Object value, Stream<String> items, boolean ordered) {
    String size =
        value instanceof Collection<?> all && all.size() > 10
            ? String.format(Locale.ROOT, "(%,d) ", all.size())
            : "";
    return value instanceof Map ? join("{", items, "}") : join(size + "[", items, "]");
  }

  @Override
  protected String entry(String key, String value) {
    return key + ": " + value;
  }

  @Override
  protected String fields(Object value, Map<String, String> fields) {
    return value instanceof KV
        ? join("(", fields.values().stream(), ")")
        : join("{", fields.entrySet().stream().map(f -> entry(f.getKey(), f.getValue())), "}");
  }

  @Override
  protected String stopped() {
    return "...";
  }

  private String join(String open, Stream<String> parts, String close) {

    StringJoiner all = new StringJoiner(", ", open, close);
    for (Iterator<String> each = parts.iterator();
        all.length() <= MAX_CHARACTERS + close.length() && each.hasNext();
        written++) {
      all.add(each.next());
    }
    return all.toString();
  }

  private static String cut(CharSequence text) {
    if (text.length() <= MAX_CHARACTERS) {
      return text.toString();
    }
    int end = MAX_CHARACTERS - (Character.isLowSurrogate(text.charAt(MAX_CHARACTERS)) ? 1 : 0);
    return text.subSequence(0, end) + "...";
  }
}
