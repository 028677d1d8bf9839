package dev.beamlab.library.elements;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** An element as text, in the style of Java's and Beam's own. */
public final class ElementText extends Walker<String> {
  /** A sum of doubles depends, in its last digits, on the order of adding. */
  private static final MathContext DIGITS = new MathContext(9);

  private final boolean canonical;

  private ElementText(boolean canonical) {
    this.canonical = canonical;
  }

  /** Its {@code toString}, except where that takes many lines or shows only a class. */
  public static String of(@Nullable Object value) {
    return value instanceof String text
        ? text
        : new ElementText(false).walk(value, Declaration.NONE);
  }

  /** One line that is the same on every runner and in every process. */
  public static String canonical(@Nullable Object value, Declaration declared) {
    return new ElementText(true).walk(value, declared).replace("\n", "\\n").replace("\r", "\\r");
  }

  @Override
  protected boolean isSingle(Object value) {
    return !canonical
        && !(value instanceof Row || value instanceof KV)
        && !(value instanceof Map || value instanceof Iterable)
        && ObjectFields.hasOwnText(value);
  }

  @Override
  protected String single(@Nullable Object value) {
    if (canonical && value instanceof Double number && Double.isFinite(number)) {
      return String.valueOf(new BigDecimal(number).round(DIGITS).doubleValue());
    } else if (value instanceof CharSequence || value instanceof Number) {
      return value.toString();
    }
    String text = value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
    // A Protobuf message, for one, puts each field on a line.
    return text.lines().map(String::strip).collect(Collectors.joining(" "));
  }

  @Override
  protected String items(Object value, Stream<String> items, boolean ordered) {
    String all = (canonical && !ordered ? items.sorted() : items).collect(Collectors.joining(", "));
    return value instanceof Map ? "{" + all + "}" : "[" + all + "]";
  }

  @Override
  protected String entry(String key, String value) {
    return key + "=" + value;
  }

  @Override
  protected String fields(Object value, Map<String, String> fields) {
    if (value instanceof KV) {
      return "KV{" + String.join(", ", fields.values()) + "}";
    }
    return (value instanceof Row ? "Row" : value.getClass().getSimpleName()) + fields.entrySet();
  }

  @Override
  protected String stopped() {
    return "...";
  }
}
