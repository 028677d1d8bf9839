package dev.beamlab.views.html;

import dev.beamlab.views.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Writes HTML or SVG. Text and attribute values have no way in but through escaping. */
final class Markup {
  private static final Map<String, String> RESOURCES = new ConcurrentHashMap<>();

  private final StringBuilder out = new StringBuilder();
  private final Deque<String> unclosed = new ArrayDeque<>();

  /** Starts an element. Attributes come as name and value; an empty value leaves one out. */
  Markup open(String tag, Object... attributes) {
    out.append('<').append(tag).append('>');
    unclosed.push(tag);
    return with(attributes);
  }

  Markup close() {
    out.append("</").append(unclosed.pop()).append('>');
    return this;
  }

  /** A whole element that holds this text. */
  Markup element(String tag, String text, Object... attributes) {
    return open(tag, attributes).text(text).close();
  }

  Markup text(String text) {
    Text.safeLines(text).codePoints().forEach(this::escape);
    return this;
  }

  /** A style or script element that holds one of this package's resources. */
  Markup include(String tag, String resource) {
    open(tag);
    out.append(RESOURCES.computeIfAbsent(resource, Markup::compact));
    return close();
  }

  /** Every output carries its own copy, so comments and indentation stay behind. */
  private static String compact(String resource) {
    try (InputStream in = Objects.requireNonNull(Markup.class.getResourceAsStream(resource))) {
      String source = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      return source.replaceAll("(?s)/\\*.*?\\*/", "").replaceAll("\\s*\n\\s*", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes whatever is open, and gives the whole. */
  String finish() {
    while (!unclosed.isEmpty()) {
      close();
    }
    return out.toString();
  }

  /** A length or a coordinate, to a tenth. */
  static String number(double value) {
    long tenths = Math.round(value * 10);
    return tenths % 10 == 0 ? Long.toString(tenths / 10) : Double.toString(tenths / 10.0);
  }

  /** Gives more attributes to the element that was just started. */
  Markup with(Object... attributes) {
    out.setLength(out.length() - 1);
    for (int i = 0; i < attributes.length; i += 2) {
      String value =
          attributes[i + 1] instanceof Double length
              ? number(length)
              : attributes[i + 1].toString();
      if (!value.isEmpty()) {
        out.append(' ').append(attributes[i]).append("=\"");
        text(value);
        out.append('"');
      }
    }
    out.append('>');
    return this;
  }

  private void escape(int c) {
    switch (c) {
      case '<' -> out.append("&lt;");
      case '>' -> out.append("&gt;");
      case '&' -> out.append("&amp;");
      case '"' -> out.append("&quot;");
      default -> {
        // XML has no place for half a surrogate pair or these two non-characters.
        boolean illegal = Character.getType(c) == Character.SURROGATE || c == 0xfffe || c == 0xffff;
        out.appendCodePoint(illegal ? 0xfffd : c);
      }
    }
  }
}
