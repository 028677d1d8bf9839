package dev.beamlab.library.sql.values;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.RowValues;
import dev.beamlab.library.sql.QueryException;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.PassThroughLogicalType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column or an expression.
 *
 * @param shown its type in a result, which also says whether it may be null and what is inside it
 */
public record Type(Kind kind, FieldType shown) implements Serializable {
  public static final Type BOOLEAN = of(Kind.BOOLEAN);
  public static final Type BIGINT = of(Kind.BIGINT);

  /** Takes no nested kind. */
  public static Type of(Kind kind) {
    return new Type(kind, kind.shown.withNullable(kind == Kind.NULL));
  }

  /** The type that a table's column has in SQL. What SQL has no type for is text. */
  public static Type of(FieldType declared) {
    Type type =
        switch (declared.getTypeName()) {
          case BOOLEAN -> BOOLEAN;
          case BYTE, INT16, INT32 -> new Type(Kind.INTEGER, FieldType.of(declared.getTypeName()));
          case INT64 -> BIGINT;
          case DECIMAL -> of(Kind.DECIMAL);
          case FLOAT, DOUBLE -> new Type(Kind.DOUBLE, FieldType.of(declared.getTypeName()));
          case STRING -> of(Kind.VARCHAR);
          case BYTES -> of(Kind.VARBINARY);
          case DATETIME -> of(Kind.TIMESTAMP);
          case ROW -> new Type(Kind.ROW, mapParts(declared, part -> of(part).shown));
          case MAP -> new Type(Kind.MAP, mapParts(declared, part -> of(part).shown));
          case ARRAY, ITERABLE -> new Type(Kind.ARRAY, mapParts(declared, part -> of(part).shown));
          case LOGICAL_TYPE -> logical(declared);
        };
    return type.withNullable(declared.getNullable());
  }

  private static Type logical(FieldType type) {
    if (type.isLogicalType(SqlTypes.DATE.getIdentifier())) {
      return of(Kind.DATE);
    } else if (type.isLogicalType(SqlTypes.TIME.getIdentifier())) {
      return of(Kind.TIME);
    } else if (type.isLogicalType(SqlTypes.DATETIME.getIdentifier()) || RowValues.isInstant(type)) {
      return of(Kind.TIMESTAMP);
    }
    return type.getLogicalType() instanceof PassThroughLogicalType<?> alias
        ? of(alias.getBaseType())
        : of(Kind.VARCHAR);
  }

  public Type array() {
    if (kind == Kind.MONTHS || kind == Kind.DAYS || kind == Kind.INTERVAL) {
      throw new QueryException("An array cannot hold intervals.", "Use EPOCH(interval).");
    }
    return new Type(Kind.ARRAY, FieldType.array(shown));
  }

  public boolean nullable() {
    return shown.getNullable();
  }

  public Type withNullable(boolean nullable) {
    return nullable == nullable() ? this : new Type(kind, shown.withNullable(nullable));
  }

  /** A row's fields, an array's item, or a map's key and value. */
  public List<Type> parts() {
    return partsOf(shown).stream().map(Type::of).toList();
  }

  /** The names of a row's fields. */
  public List<String> names() {
    return requireNonNull(shown.getRowSchema()).getFieldNames();
  }

  /** Whether its values have an order, and so can be keys. */
  public boolean isComparable() {
    return kind != Kind.MAP && parts().stream().allMatch(Type::isComparable);
  }

  /** The type that describes its values as they are held, for a coder. */
  public FieldType held() {
    FieldType held =
        switch (kind) {
          case INTEGER -> FieldType.INT64;
          case TIMESTAMP -> FieldType.logicalType(SqlTypes.DATETIME);
          case ROW, ARRAY, MAP -> mapParts(shown, part -> of(part).held());
          default -> kind.shown;
        };
    return held.withNullable(true);
  }

  /** The narrowest type that holds the values of both, or null if there is none. */
  public @Nullable Type common(Type other) {
    Type wider;
    if (kind == Kind.NULL || other.kind == Kind.NULL) {
      wider = kind == Kind.NULL ? other : this;
    } else if (withNullable(true).equals(other.withNullable(true))) {
      wider = this;
    } else if (kind.isNested()) {
      wider = held().equals(other.held()) ? of(held()) : null;
    } else {
      wider =
          kind.widensTo(other.kind) ? of(other.kind) : other.kind.widensTo(kind) ? of(kind) : null;
    }
    return wider == null ? null : wider.withNullable(nullable() || other.nullable());
  }

  static List<FieldType> partsOf(FieldType type) {
    return switch (type.getTypeName()) {
      case ROW ->
          requireNonNull(type.getRowSchema()).getFields().stream()
              .map(Schema.Field::getType)
              .toList();
      case ARRAY, ITERABLE -> List.of(requireNonNull(type.getCollectionElementType()));
      case MAP ->
          List.of(requireNonNull(type.getMapKeyType()), requireNonNull(type.getMapValueType()));
      default -> List.of();
    };
  }

  private static FieldType mapParts(FieldType type, UnaryOperator<FieldType> change) {
    List<FieldType> parts = partsOf(type).stream().map(change).toList();
    Schema schema = type.getRowSchema();
    if (schema == null) {
      return parts.size() == 1
          ? FieldType.array(parts.get(0))
          : FieldType.map(parts.get(0), parts.get(1));
    }
    return FieldType.row(
        IntStream.range(0, parts.size())
            .mapToObj(i -> Schema.Field.of(schema.nameOf(i), parts.get(i)))
            .collect(Schema.toSchema()));
  }

  @Override
  public String toString() {
    return kind == Kind.MONTHS || kind == Kind.DAYS ? "INTERVAL of " + kind : kind.toString();
  }
}
