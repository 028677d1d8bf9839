package dev.beamlab.library.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.RowValues;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.TypeName;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Turns the values of a typed column into those of a field's type. A single value is read as its
 * text would be, so it fits, or is refused, as in any other format.
 */
record Retyping(ReadSettings settings) {

  /** Throws {@link Misfit} if no value could fit. */
  Converter converter(FieldType stored, FieldType wanted) {
    boolean same =
        stored.withNullable(true).equals(wanted.withNullable(true))
            && (settings.declaredNulls.isEmpty() || stored.getTypeName() != TypeName.STRING);
    return same && wanted.getNullable()
        ? Converter.SAME
        : Converter.of(same ? raw -> raw : present(stored, wanted), wanted.getNullable());
  }

  private Converter.Present present(FieldType stored, FieldType wanted) {
    TypeName from = stored.getTypeName();
    TypeName to = wanted.getTypeName();
    if (from == TypeName.ROW && to == TypeName.ROW) {
      return row(requireNonNull(stored.getRowSchema()), requireNonNull(wanted.getRowSchema()));
    } else if (from.isCollectionType() && to.isCollectionType()) {
      return Converter.array(
          converter(
              requireNonNull(stored.getCollectionElementType()),
              requireNonNull(wanted.getCollectionElementType())));
    } else if (from.isMapType() && to.isMapType()) {
      return Converter.map(
          converter(requireNonNull(stored.getMapKeyType()), requireNonNull(wanted.getMapKeyType())),
          converter(
              requireNonNull(stored.getMapValueType()), requireNonNull(wanted.getMapValueType())));
    } else if (from == TypeName.BYTES && to == TypeName.STRING) {
      return raw -> utf8((byte[]) raw);
    } else if (to != TypeName.STRING && (isNested(from) || isNested(to))) {
      throw new Misfit(
          "its type is " + name(stored) + ", which cannot be read as " + name(wanted) + ".");
    }
    Converter.Present scalar =
        new Scalars(settings, new Notation(settings.decimalMark, settings.dateOrder), '\0', false)
            .scalar(wanted);
    return raw -> scalar.apply(requireNonNull(PlainValues.of(raw, stored)));
  }

  private Converter.Present row(Schema stored, Schema wanted) {
    ColumnNames names = new ColumnNames(stored.getFieldNames());
    int[] sources = new int[wanted.getFieldCount()];
    Converter[] converters = new Converter[sources.length];
    for (int i = 0; i < sources.length; i++) {
      String name = names.find(wanted.nameOf(i));
      if (name == null) {
        throw new Misfit(
            "it has no field "
                + Misfit.quote(wanted.nameOf(i))
                + " among "
                + stored.getFieldNames()
                + ".");
      }
      sources[i] = stored.indexOf(name);
      try {
        converters[i] = converter(stored.getField(name).getType(), wanted.getField(i).getType());
      } catch (Misfit e) {
        throw e.in(name);
      }
    }
    return raw -> {
      @Nullable Object[] values = new Object[sources.length];
      for (int i = 0; i < values.length; i++) {
        try {
          values[i] = converters[i].convert(((Row) raw).getValue(sources[i]));
        } catch (Misfit e) {
          throw e.in(stored.nameOf(sources[i]));
        }
      }
      return Row.withSchema(wanted).attachValues(Arrays.asList(values));
    };
  }

  /** Older writers do not say that their bytes are text. */
  private static String utf8(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new Misfit("its bytes are not UTF-8 text. Read it as a byte[].");
    }
  }

  private static boolean isNested(TypeName type) {
    return type.isCompositeType() || type.isCollectionType() || type.isMapType();
  }

  /** A type as a message shows it. */
  static String name(FieldType type) {
    return switch (type.getTypeName()) {
      case ROW ->
          requireNonNull(type.getRowSchema()).getFields().stream()
              .map(field -> field.getName() + " " + name(field.getType()))
              .collect(Collectors.joining(", ", "{", "}"));
      case ARRAY, ITERABLE -> "[" + name(requireNonNull(type.getCollectionElementType())) + "]";
      case MAP ->
          "MAP<"
              + name(requireNonNull(type.getMapKeyType()))
              + ", "
              + name(requireNonNull(type.getMapValueType()))
              + ">";
      case LOGICAL_TYPE ->
          RowValues.isInstant(type)
              ? "Instant"
              : requireNonNull(type.getLogicalType()).getClass().getSimpleName();
      default -> type.getTypeName().name();
    };
  }
}
