package dev.beamlab.library.tables;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * JSON as maps, lists, strings, booleans and {@link Numeral}s. Numbers stay as they were spelled
 * until a column's type is known, so that none is rounded on the way.
 */
final class JsonValues {
  record Numeral(String text) {}

  /** Python writes NaN and Infinity bare. */
  static final JsonFactory FACTORY =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  static final int MAX_ROW_CHARS = 64 << 20;

  /** Beam's coders and schemas recurse, with several calls for each level. */
  private static final int MAX_DEPTH = 64;

  private JsonValues() {}

  /** The one value that {@code text} holds. */
  static @Nullable Object parse(String text) {
    try (JsonParser parser = FACTORY.createParser(text)) {
      if (parser.nextToken() == null) {
        return null;
      }
      Object value = read(parser);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "More follows the first value");
      }
      return value;
    } catch (JsonProcessingException e) {
      throw invalid(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Misfit invalid(JsonProcessingException e) {
    // What follows these is Jackson's advice to programmers.
    String cause = e.getOriginalMessage().split(": (enable|maybe)|\\s\\((start marker|for )", 2)[0];
    return new Misfit("this is not valid JSON. " + cause + ".");
  }

  /** The value that starts at the parser's current token. */
  static @Nullable Object read(JsonParser parser) throws IOException {
    return read(parser, 0);
  }

  private static @Nullable Object read(JsonParser parser, int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new Misfit("the row is nested more than " + MAX_DEPTH + " levels deep.");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (String key; (key = parser.nextFieldName()) != null; ) {
          parser.nextToken();
          int size = object.size();
          object.put(key, read(parser, depth + 1));
          if (object.size() == size) {
            throw new Misfit(
                "the key "
                    + Misfit.quote(key)
                    + " comes twice in one object, and a column holds one value.");
          }
        }
        yield object;
      }
      case START_ARRAY -> {
        List<@Nullable Object> array = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(read(parser, depth + 1));
        }
        yield array;
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new Numeral(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_STRING -> parser.getText();
      default -> null;
    };
  }

  /** A string as it is, and any other value as JSON. */
  static String text(@Nullable Object value) {
    if (value instanceof String text) {
      return text;
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      write(out, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Writes what {@link #read} gives, and Java's own numbers. */
  static void write(JsonGenerator out, @Nullable Object value) throws IOException {
    if (value instanceof Map<?, ?> object) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : object.entrySet()) {
        out.writeFieldName(text(entry.getKey()));
        write(out, entry.getValue());
      }
      out.writeEndObject();
    } else if (value instanceof List<?> array) {
      out.writeStartArray();
      for (Object element : array) {
        write(out, element);
      }
      out.writeEndArray();
    } else if (value instanceof Numeral numeral) {
      out.writeNumber(numeral.text());

    } else {
      out.writeObject(value);
    }
  }
}
