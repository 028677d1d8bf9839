package dev.beamlab.library.formats;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.RowValues;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.NanosDuration;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.joda.time.ReadableInstant;

/**
 * How a field's values go into a file that has types. What such files have no type for goes as its
 * standard text, or as its logical type's base.
 *
 * @param path the dotted names that lead to it
 * @param parts a row's fields, a list's element, or a map's key and value
 * @param held turns what a Row holds into what is usual for the kind
 */
public record Stored(
    String name,
    String path,
    Kind kind,
    boolean nullable,
    List<Stored> parts,
    UnaryOperator<Object> held) {

  public enum Kind {
    BOOLEAN,
    BYTE,
    INT16,
    INT32,
    INT64,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    BYTES,
    UUID,
    DATE,
    TIME,
    LOCAL,
    INSTANT,
    ROW,
    LIST,
    MAP
  }

  public static List<Stored> columns(Schema schema) {
    return fields(schema, "");
  }

  private static List<Stored> fields(Schema schema, String prefix) {
    return schema.getFields().stream()
        .map(field -> of(field.getName(), prefix + field.getName(), field.getType()))
        .toList();
  }

  private static Stored of(String name, String path, FieldType type) {
    List<Stored> parts = List.of();
    UnaryOperator<Object> held = value -> value;
    Kind kind =
        switch (type.getTypeName()) {
          case ROW -> {
            parts = fields(requireNonNull(type.getRowSchema()), path + ".");
            yield Kind.ROW;
          }
          case ARRAY, ITERABLE -> {
            parts = List.of(of("element", path, requireNonNull(type.getCollectionElementType())));
            yield Kind.LIST;
          }
          case MAP -> {
            parts =
                List.of(
                    of("key", path + ".key", requireNonNull(type.getMapKeyType())),
                    of("value", path, requireNonNull(type.getMapValueType())));
            yield Kind.MAP;
          }
          case DATETIME -> {
            held = value -> Instant.ofEpochMilli(((ReadableInstant) value).getMillis());
            yield Kind.INSTANT;
          }
          case LOGICAL_TYPE -> {
            Stored logical = logical(name, path, type);
            parts = logical.parts;
            held = logical.held;
            yield logical.kind;
          }
          default -> Kind.valueOf(type.getTypeName().name());
        };
    return new Stored(name, path, kind, type.getNullable(), parts, held);
  }

  @SuppressWarnings("unchecked")
  private static Stored logical(String name, String path, FieldType type) {
    var logical = (Schema.LogicalType<Object, Object>) requireNonNull(type.getLogicalType());
    Kind own =
        RowValues.isInstant(type)
            ? Kind.INSTANT
            : Map.of(
                    SqlTypes.DATE.getIdentifier(), Kind.DATE,
                    SqlTypes.TIME.getIdentifier(), Kind.TIME,
                    SqlTypes.DATETIME.getIdentifier(), Kind.LOCAL,
                    SqlTypes.UUID.getIdentifier(), Kind.UUID)
                .get(logical.getIdentifier());
    if (own != null) {
      return new Stored(name, path, own, true, List.of(), value -> value);
    } else if (type.getLogicalType() instanceof EnumerationType names) {
      return new Stored(
          name,
          path,
          Kind.STRING,
          true,
          List.of(),
          value -> names.toString((EnumerationType.Value) value));
    } else if (type.isLogicalType(NanosDuration.IDENTIFIER)) {
      return new Stored(name, path, Kind.STRING, true, List.of(), Object::toString);
    }
    Stored base = of(name, path, logical.getBaseType());
    return new Stored(
        name,
        path,
        base.kind,
        true,
        base.parts,
        value -> base.held.apply(logical.toBaseType(value)));
  }

  /** Whether its type in a file depends on the digits of its values. */
  public boolean hasDigits() {
    return switch (kind) {
      case DECIMAL, TIME, LOCAL, INSTANT -> true;
      default -> parts.stream().anyMatch(Stored::hasDigits);
    };
  }

  /** The error for a value of this field. */
  IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException("column \"" + path + "\": " + reason);
  }
}
