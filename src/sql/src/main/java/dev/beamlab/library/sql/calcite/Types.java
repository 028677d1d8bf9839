package dev.beamlab.library.sql.calcite;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Type;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * SQL's types as Calcite sees them. Text and times have no length, so that it pads and cuts
 * nothing, and every column may be null, so that it concludes nothing.
 */
final class Types extends SqlTypeFactoryImpl {
  private static final int MOST_DIGITS = 1000;
  private static final int NANOS = 9;

  Types() {
    super(new Limits());
  }

  private static final class Limits extends RelDataTypeSystemImpl {
    @Override
    public int getMaxPrecision(SqlTypeName name) {
      return name == SqlTypeName.DECIMAL ? MOST_DIGITS : super.getMaxPrecision(name);
    }

    @Override
    public int getMaxScale(SqlTypeName name) {
      return name == SqlTypeName.DECIMAL ? MOST_DIGITS : super.getMaxScale(name);
    }

    /** Otherwise {@code INTERVAL '100' DAY} has too many digits. */
    @Override
    public int getDefaultPrecision(SqlTypeName name) {
      return SqlTypeName.INTERVAL_TYPES.contains(name) ? NANOS : super.getDefaultPrecision(name);
    }
  }

  @Override
  public Charset getDefaultCharset() {
    return StandardCharsets.UTF_8;
  }

  @Override
  public RelDataType createSqlType(SqlTypeName name, int precision) {
    return switch (name) {
      case CHAR, VARCHAR ->
          super.createSqlType(SqlTypeName.VARCHAR, RelDataType.PRECISION_NOT_SPECIFIED);
      case BINARY, VARBINARY ->
          super.createSqlType(SqlTypeName.VARBINARY, RelDataType.PRECISION_NOT_SPECIFIED);
      default -> super.createSqlType(name, precision);
    };
  }

  RelDataType of(Type type) {
    List<RelDataType> parts = type.parts().stream().map(this::of).toList();
    RelDataType plain =
        switch (type.kind()) {
          case DECIMAL -> createSqlType(SqlTypeName.DECIMAL, MOST_DIGITS / 2, MOST_DIGITS / 4);
          case MONTHS -> interval(TimeUnit.MONTH, null);
          case DAYS -> interval(TimeUnit.DAY, null);
          case INTERVAL -> interval(TimeUnit.DAY, TimeUnit.SECOND);
          case ROW -> createStructType(parts, type.names());
          case ARRAY -> createArrayType(parts.get(0), -1);
          case MAP -> createMapType(parts.get(0), parts.get(1));
          default -> createSqlType(SqlTypeName.valueOf(type.kind().name()));
        };
    return createTypeWithNullability(plain, true);
  }

  private RelDataType interval(TimeUnit start, @Nullable TimeUnit end) {
    return createSqlIntervalType(new SqlIntervalQualifier(start, end, SqlParserPos.ZERO));
  }

  static Type from(RelDataType type) {
    SqlTypeName name = type.getSqlTypeName();
    Type plain =
        switch (name) {
          case NULL, UNKNOWN -> Type.of(Kind.NULL);
          case BOOLEAN,
              INTEGER,
              BIGINT,
              DECIMAL,
              DOUBLE,
              VARCHAR,
              VARBINARY,
              DATE,
              TIME,
              TIMESTAMP ->
              Type.of(Kind.valueOf(name.name()));
          case TINYINT, SMALLINT -> Type.of(Kind.INTEGER);
          case CHAR -> Type.of(Kind.VARCHAR);
          case INTERVAL_YEAR, INTERVAL_YEAR_MONTH, INTERVAL_MONTH -> Type.of(Kind.MONTHS);
          case INTERVAL_DAY -> Type.of(Kind.DAYS);
          case ARRAY -> from(requireNonNull(type.getComponentType())).array();
          case MAP ->
              Type.of(
                  FieldType.map(
                      from(requireNonNull(type.getKeyType())).shown(),
                      from(requireNonNull(type.getValueType())).shown()));
          case ROW ->
              Type.of(
                  FieldType.row(
                      type.getFieldList().stream()
                          .map(
                              field ->
                                  Schema.Field.of(field.getName(), from(field.getType()).shown()))
                          .collect(Schema.toSchema())));
          default -> {
            if (!SqlTypeName.DAY_INTERVAL_TYPES.contains(name)) {
              throw Refusals.of("The type " + name);
            }
            yield Type.of(Kind.INTERVAL);
          }
        };
    return plain.withNullable(true);
  }
}
