package dev.beamlab.library.elements;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.util.CoderUtils;
import org.jspecify.annotations.Nullable;

/** The fields of a Protobuf message, as plain Java values. One that is not set is null. */
final class ProtobufFields implements Fields.Reader {
  @Override
  public Class<?> family() {
    return Message.class;
  }

  @Override
  public void forEach(Object value, Fields.Visitor visitor) {
    Message message = (Message) value;
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      boolean unset = field.hasPresence() && !message.hasField(field);
      Object content = unset ? null : plain(message.getField(field), field);
      visitor.visit(field.getName(), content, Declaration.NONE);
    }
  }

  @Override
  public @Nullable FieldType typeOf(Class<?> type, @Nullable Coder<?> coder) {
    Object empty;
    try {
      empty = type.getMethod("getDefaultInstance").invoke(null);
    } catch (ReflectiveOperationException notGenerated) {
      try {
        empty = coder == null ? null : CoderUtils.decodeFromByteArray(coder, new byte[0]);
      } catch (CoderException hasRequiredFields) {
        return null;
      }
    }
    return empty instanceof Message message ? row(message.getDescriptorForType(), List.of()) : null;
  }

  /** A message inside itself is text. */
  private static FieldType row(Descriptor message, List<Descriptor> enclosing) {
    List<Descriptor> path = Stream.concat(enclosing.stream(), Stream.of(message)).toList();
    return enclosing.contains(message)
        ? FieldType.STRING
        : Fields.row(message.getFields(), field -> field.getName(), field -> typeOf(field, path));
  }

  private static FieldType typeOf(FieldDescriptor field, List<Descriptor> path) {
    if (field.isMapField()) {
      List<FieldDescriptor> entry = field.getMessageType().getFields();
      return FieldType.map(typeOf(entry.get(0), path), typeOf(entry.get(1), path));
    }
    FieldType type =
        switch (field.getType()) {
          case INT32, SINT32, SFIXED32 -> FieldType.INT32;
          case INT64, SINT64, SFIXED64, UINT32, FIXED32 -> FieldType.INT64;
          case UINT64, FIXED64 -> FieldType.DECIMAL;
          case FLOAT -> FieldType.FLOAT;
          case DOUBLE -> FieldType.DOUBLE;
          case BOOL -> FieldType.BOOLEAN;
          case BYTES -> FieldType.BYTES;
          case STRING, ENUM -> FieldType.STRING;
          case MESSAGE, GROUP -> row(field.getMessageType(), path);
        };
    return field.isRepeated() ? FieldType.array(type) : type.withNullable(field.hasPresence());
  }

  private static Object plain(Object value, FieldDescriptor field) {
    if (value instanceof List<?> items && field.isMapField()) {
      List<FieldDescriptor> parts = field.getMessageType().getFields();
      Map<Object, Object> map = new LinkedHashMap<>();
      for (Object entry : items) {
        map.put(part((Message) entry, parts.get(0)), part((Message) entry, parts.get(1)));
      }
      return map;
    } else if (value instanceof List<?> items) {
      return items.stream().map(item -> plain(item, field)).toList();
    }
    return switch (field.getType()) {
      case UINT32, FIXED32 -> Integer.toUnsignedLong((Integer) value);
      case UINT64, FIXED64 -> new BigDecimal(Long.toUnsignedString((Long) value));
      case BYTES -> ((ByteString) value).toByteArray();
      case ENUM -> ((EnumValueDescriptor) value).getName();
      default -> value;
    };
  }

  private static Object part(Message entry, FieldDescriptor field) {
    return plain(entry.getField(field), field);
  }
}
