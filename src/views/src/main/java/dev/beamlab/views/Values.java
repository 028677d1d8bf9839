package dev.beamlab.views;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.beamlab.code.Contents;
import dev.beamlab.code.Holders;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.avro.generic.IndexedRecord;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TupleTag;
import org.jspecify.annotations.Nullable;

/** Takes any element apart into named fields, and writes any value as bounded text. */
public final class Values {
  private static final int MAX_CHARACTERS = 1000;
  private static final int MAX_DEPTH = 6;

  /** Objects whose own {@code toString} says less than their fields do. */
  private static final ClassValue<Boolean> SHOWN_BY_FIELDS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          try {
            return !type.getModule().isNamed()
                && !Enum.class.isAssignableFrom(type)
                && !Iterable.class.isAssignableFrom(type)
                && !Map.class.isAssignableFrom(type)
                && !type.isArray()
                && (type.isRecord()
                    || Holders.isSession(type.getName())
                    || type.getMethod("toString").getDeclaringClass() == Object.class);
          } catch (NoSuchMethodException e) {
            throw new LinkageError("toString", e);
          }
        }
      };

  private final StringBuilder out = new StringBuilder();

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
    Values writer = new Values();
    writer.write(value, 0);
    return cut(writer.out);
  }

  /** The named parts of a KV, Row, record, message or plain object; empty for any other value. */
  public static Map<String, @Nullable Object> fields(@Nullable Object value) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    forEachField(value, fields::put);
    return fields;
  }

  /** Visits the {@link #fields}, and tells whether there were any. */
  static boolean forEachField(
      @Nullable Object value, BiConsumer<String, @Nullable Object> visitor) {
    if (value instanceof KV<?, ?> pair) {
      visitor.accept("key", pair.getKey());
      visitor.accept("value", pair.getValue());
      return true;
    } else if (value instanceof TimestampedValue<?> stamped) {
      visitor.accept("value", stamped.getValue());
      visitor.accept("timestamp", stamped.getTimestamp());
      return true;
    } else if (value instanceof Row row) {
      for (int i = 0; i < row.getFieldCount(); i++) {
        Schema.Field field = row.getSchema().getField(i);
        Object content = row.getValue(i);
        visitor.accept(
            field.getName(),
            content instanceof EnumerationType.Value constant
                    && field.getType().getLogicalType() instanceof EnumerationType type
                ? type.toString(constant)
                : content);
      }
      return row.getFieldCount() > 0;
    } else if (value instanceof IndexedRecord avro) {
      avro.getSchema().getFields().forEach(f -> visitor.accept(f.name(), avro.get(f.pos())));
      return !avro.getSchema().getFields().isEmpty();
    } else if (value instanceof Message message) {
      for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
        boolean unset = field.hasPresence() && !message.hasField(field);
        visitor.accept(field.getName(), unset ? null : message.getField(field));
      }
      return !message.getDescriptorForType().getFields().isEmpty();
    } else if (value instanceof CoGbkResult groups) {
      int position = 0;
      for (TupleTag<?> tag : groups.getSchema().getTupleTagList().getAll()) {
        // A tag that was given no id makes one from its place in the source and a '#'.
        position++;
        visitor.accept(
            tag.getId().contains("#") ? "group" + position : tag.getId(), groups.getAll(tag));
      }
      return position > 0;
    }
    boolean[] any = {false};
    if (value != null && SHOWN_BY_FIELDS.get(value.getClass())) {
      Contents.forEachField(
          value,
          (field, content) -> {
            if (!field.isSynthetic() && !Modifier.isTransient(field.getModifiers())) {
              any[0] = true;
              visitor.accept(field.getName(), content);
            }
          });
    }
    return any[0];
  }

  /** An Optional's content, or null; any other value as it is. */
  public static @Nullable Object unwrap(@Nullable Object value) {
    return value instanceof Optional<?> optional ? optional.orElse(null) : value;
  }

  static boolean isNested(Object value) {
    return isSequence(value) || value instanceof Map || !fields(value).isEmpty();
  }

  private static boolean isSequence(Object value) {
    // A Path is an Iterable of Paths, without end.
    return value.getClass().isArray()
        || (value instanceof Iterable && !(value instanceof java.nio.file.Path));
  }

  private void write(@Nullable Object wrapped, int depth) {
    Object value = unwrap(wrapped);
    if (value == null) {
      out.append("null");
    } else if (depth > MAX_DEPTH || out.length() > MAX_CHARACTERS) {
      out.append("...");
    } else if (value instanceof CharSequence text) {
      out.append('"').append(cut(text)).append('"');
    } else if (value instanceof BigDecimal number && Math.abs(number.scale()) < 40) {
      out.append(number.toPlainString());
    } else if (value instanceof byte[] bytes) {
      writeBytes(ByteBuffer.wrap(bytes));
    } else if (value instanceof ByteBuffer bytes) {
      writeBytes(bytes.duplicate());
    } else if (value instanceof ByteString bytes) {
      writeBytes(bytes.asReadOnlyByteBuffer());
    } else if (value instanceof Map<?, ?> map) {
      writeAll("{", map.entrySet().iterator(), "}", e -> writeEntry(e, depth));
    } else if (value.getClass().isArray()) {
      Iterator<Integer> indices = IntStream.range(0, Array.getLength(value)).iterator();
      writeAll("[", indices, "]", i -> write(Array.get(value, i), depth + 1));
    } else if (isSequence(value)) {
      if (value instanceof Collection<?> all && all.size() > 10) {
        out.append(String.format(Locale.ROOT, "(%,d) ", all.size()));
      }
      writeAll("[", ((Iterable<?>) value).iterator(), "]", item -> write(item, depth + 1));
    } else {
      writeObject(value, depth);
    }
  }

  private void writeObject(Object value, int depth) {
    Map<String, @Nullable Object> fields = fields(value);
    if (value instanceof KV) {
      writeAll("(", fields.values().iterator(), ")", part -> write(part, depth + 1));
    } else if (!fields.isEmpty()) {
      writeAll(
          "{",
          fields.entrySet().iterator(),
          "}",
          field -> {
            out.append(field.getKey()).append(": ");
            write(field.getValue(), depth + 1);
          });
    } else {
      try {
        out.append(Holders.userNames(cut(String.valueOf(value.toString()))));
      } catch (RuntimeException | StackOverflowError e) {
        out.append("<toString threw ").append(e.getClass().getSimpleName()).append('>');
      }
    }
  }

  private void writeEntry(Map.Entry<?, ?> entry, int depth) {
    write(entry.getKey(), depth + 1);
    out.append(": ");
    write(entry.getValue(), depth + 1);
  }

  private void writeBytes(ByteBuffer bytes) {
    out.append(String.format(Locale.ROOT, "(%,d bytes)", bytes.remaining()));
    while (bytes.hasRemaining() && out.length() <= MAX_CHARACTERS) {
      HexFormat.of().toHexDigits(out.append(' '), bytes.get());
    }
  }

  private <T extends @Nullable Object> void writeAll(
      String open, Iterator<? extends T> items, String close, Consumer<T> writer) {
    out.append(open);
    for (String separator = ""; items.hasNext() && out.length() <= MAX_CHARACTERS; ) {
      out.append(separator);
      writer.accept(items.next());
      separator = ", ";
    }
    out.append(close);
  }

  private static String cut(CharSequence text) {
    if (text.length() <= MAX_CHARACTERS) {
      return text.toString();
    }
    int end = MAX_CHARACTERS - (Character.isLowSurrogate(text.charAt(MAX_CHARACTERS)) ? 1 : 0);
    return text.subSequence(0, end) + "...";
  }
}
