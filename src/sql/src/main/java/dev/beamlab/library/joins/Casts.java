package dev.beamlab.library.joins;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.Declaration;
import dev.beamlab.library.elements.RowValues;
import dev.beamlab.library.elements.Walker;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.LogicalType;
import org.apache.beam.sdk.schemas.Schema.TypeName;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.PassThroughLogicalType;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Which column types go together, and how a value of one becomes a value of another. */
public final class Casts {
  /** Turns a value of one type into another. */
  interface Cast extends Serializable {
    @Nullable Object apply(@Nullable Object value);
  }

  /** From narrow to wide. */
  private static final List<TypeName> NUMBERS =
      List.of(
          TypeName.BYTE,
          TypeName.INT16,
          TypeName.INT32,
          TypeName.INT64,
          TypeName.DECIMAL,
          TypeName.FLOAT,
          TypeName.DOUBLE);

  private Casts() {}

  /** The type in which both can be compared, or null if they cannot. */
  static @Nullable FieldType common(FieldType a, FieldType b) {
    FieldType common = commonIgnoringNulls(plain(a), plain(b));
    return common == null ? null : common.withNullable(a.getNullable() || b.getNullable());
  }

  private static @Nullable FieldType commonIgnoringNulls(FieldType a, FieldType b) {
    if (a.equals(b)) {
      return a;
    } else if (isNumber(a) && isNumber(b)) {
      TypeName wider = NUMBERS.get(Math.max(rank(a), rank(b)));
      return FieldType.of(wider == TypeName.FLOAT ? TypeName.DOUBLE : wider);
    } else if (isText(a) && isText(b)) {
      return FieldType.STRING;
    } else if (RowValues.isInstant(a) && RowValues.isInstant(b)) {
      return FieldType.logicalType(new NanosInstant());
    } else if (isList(a) && isList(b)) {
      FieldType element = common(elementOf(a), elementOf(b));
      return element == null ? null : FieldType.array(element);
    } else if (haveSameFields(a, b)) {
      Schema.Builder fields = Schema.builder();
      for (Field field : schemaOf(a).getFields()) {
        FieldType type = common(field.getType(), schemaOf(b).getField(field.getName()).getType());
        if (type == null) {
          return null;
        }
        fields.addField(field.getName(), type);
      }
      return FieldType.row(fields.build());
    }
    return null;
  }

  /** Whether it makes sense to turn the first type into the second. */
  static boolean fits(FieldType source, FieldType target) {
    FieldType from = plain(source);
    FieldType to = plain(target);
    if (isNumber(from) && isNumber(to)) {
      return rank(from) < rank(FieldType.FLOAT) || rank(to) >= rank(FieldType.DECIMAL);
    } else if (isList(from) && isList(to)) {
      return fits(elementOf(from), elementOf(to));
    } else if (haveSameFields(from, to)) {
      return schemaOf(from).getFields().stream()
          .allMatch(
              field -> fits(field.getType(), schemaOf(to).getField(field.getName()).getType()));
    } else if (from.getTypeName().isMapType() && to.getTypeName().isMapType()) {
      return fits(requireNonNull(from.getMapKeyType()), requireNonNull(to.getMapKeyType()))
          && fits(requireNonNull(from.getMapValueType()), requireNonNull(to.getMapValueType()));
    }
    return common(from, to) != null;
  }

  /** For types that {@link #fits} accepts. */
  static Cast between(FieldType from, FieldType to) {
    TypeName name = plain(to).getTypeName();
    if (plain(from).equals(plain(to))) {
      return value -> value;
    }
    // An int joins a long so often that it is worth the direct way.
    return isNumber(plain(to))
        ? value -> value == null ? null : RowValues.number((Number) value, name)
        : value -> RowValues.of(value, new Declaration(from), to);
  }

  /** Makes values that SQL holds equal the same: 1.0 and 1.00, or 0.0 and -0.0. */
  public static @Nullable Object canonical(@Nullable Object value, FieldType type) {
    if (value == null) {
      return null;
    }
    return switch (type.getTypeName()) {
      case DECIMAL -> ((BigDecimal) value).stripTrailingZeros();
      case DOUBLE -> (Double) value + 0.0;
      case FLOAT -> (Float) value + 0.0f;
      case ARRAY, ITERABLE ->
          Walker.itemsOf(value).map(item -> canonical(item, elementOf(type))).toList();
      case ROW -> {
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : schemaOf(type).getFields()) {
          values.add(canonical(((Row) value).getValue(values.size()), field.getType()));
        }
        yield Row.withSchema(schemaOf(type)).attachValues(values);
      }
      default -> value;
    };
  }

  /** A type's name in an error message. */
  static String describe(FieldType type) {
    LogicalType<?, ?> logical = type.getLogicalType();
    if (logical != null) {
      return logical.getIdentifier().replaceAll("^beam:logical_type:|^beamlab:\\w+:|:v\\d+$", "");
    }
    return type.getRowSchema() == null
        ? type.getTypeName().toString()
        : "a row of " + String.join(", ", schemaOf(type).getFieldNames());
  }

  /** Without nullability, and VARCHAR(n) and its like as the values that they hold. */
  private static FieldType plain(FieldType type) {
    return type.getLogicalType() instanceof PassThroughLogicalType<?> alias
        ? plain(alias.getBaseType())
        : type.withNullable(false);
  }

  private static int rank(FieldType type) {
    return NUMBERS.indexOf(type.getTypeName());
  }

  private static boolean isNumber(FieldType type) {
    return rank(type) >= 0;
  }

  private static boolean isText(FieldType type) {
    return type.getTypeName() == TypeName.STRING || type.isLogicalType(EnumerationType.IDENTIFIER);
  }

  private static boolean isList(FieldType type) {
    return type.getTypeName().isCollectionType();
  }

  private static boolean haveSameFields(FieldType a, FieldType b) {
    return a.getRowSchema() != null
        && b.getRowSchema() != null
        && schemaOf(a).getFieldCount() == schemaOf(b).getFieldCount()
        && schemaOf(a).getFieldNames().containsAll(schemaOf(b).getFieldNames());
  }

  private static FieldType elementOf(FieldType list) {
    return requireNonNull(list.getCollectionElementType());
  }

  private static Schema schemaOf(FieldType row) {
    return requireNonNull(row.getRowSchema());
  }
}
