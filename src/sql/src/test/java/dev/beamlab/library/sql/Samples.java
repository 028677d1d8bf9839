package dev.beamlab.library.sql;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.values.Row;

/** Small random tables, with nulls and ties, and one of extreme values. */
final class Samples {
  static final int EXTREMES = 200;

  /** The columns of all tables but e, with their sorts in grammar.txt. */
  static final Map<String, Character> SORTS =
      new TreeMap<>(
          Map.of(
              "id", 'i', "i", 'i', "big", 'i', "n", 'n', "x", 'x', "s", 's', "f", 'b', "d", 'd',
              "ts", 't', "tm", 'c'));

  private final Random random;

  private record Source(String name, FieldType type, List<?> values) {}

  private Samples(long seed) {
    random = new Random(seed);
  }

  private static <T> Source column(
      String name, FieldType type, Function<String, T> parser, String values) {
    return new Source(name, type, Stream.of(values.split(";", -1)).map(parser).toList());
  }

  static Database of(long seed) throws SQLException {
    Samples samples = new Samples(seed);
    List<Source> usual =
        List.of(
            column("i", FieldType.INT32, Integer::valueOf, "0;1;1;2;3;-1;-7;12"),
            column("big", FieldType.INT64, Long::valueOf, "1;2;2;3;7;-5;100"),
            column(
                "n",
                FieldType.DECIMAL,
                BigDecimal::new,
                "0.00;1.00;1.25;2.50;-2.50;19.99;0.05;-0.45"),
            column("x", FieldType.DOUBLE, Double::valueOf, "0;-0.0;0.5;1;2.5;-1.5;2.75;64.125"),
            column(
                "s",
                FieldType.STRING,
                text -> text,
                ";a;a;A;ab;Ab;a b;a ; ba;b_;%;é;É;12;-3;a\nb;\uFF21;\uD83D\uDE00a"),
            column("f", FieldType.BOOLEAN, Boolean::valueOf, "true;false"),
            column(
                "d",
                FieldType.logicalType(SqlTypes.DATE),
                LocalDate::parse,
                "2024-02-29;2024-01-31;2023-01-31;2023-02-28;2024-03-01;2021-01-03;2024-12-30;1969-12-31;1900-03-01;2000-01-01"),
            column(
                "ts",
                FieldType.logicalType(SqlTypes.DATETIME),
                LocalDateTime::parse,
                "2024-02-29T23:59:59.5;2024-01-31T10:05;2024-01-31T10:05:00.000250;2024-01-30T22:00;2023-01-31T00:00;2024-03-01T00:00:01;1969-12-31T23:59:59.999;1969-12-31T10:00;1931-07-04T12:30:45"),
            column(
                "tm",
                FieldType.logicalType(SqlTypes.TIME),
                LocalTime::parse,
                "00:00;10:30:15.25;23:59:59;12:00"),
            new Source(
                "xs",
                FieldType.array(FieldType.INT32.withNullable(true)),
                List.of(List.of(), List.of(1), List.of(2, 2, 3), Arrays.asList(null, 7))));
    String ints = "0;1;-1;2;127;128;-129;46341;2000000000;2147483647;-2147483648";
    String longs =
        "0;1;-1;3;2147483648;3037000500;9007199254740993;9223372036854775807;-9223372036854775807;-9223372036854775808";
    String decimals =
        "0.00;0.50;-0.50;2.50;127.50;9999.95;2147483647.49;2147483647.50;9007199254740993.00;99999999999999999999.99";
    String doubles =
        "0;-0.0;0.1;2.5;3.5;-1;1e15;1e16;1e-5;2e23;1e308;-1e308;2147483647.4;9.3e18;4.9e-324;NaN;Infinity;-Infinity";
    List<Source> extreme =
        List.of(
            column("i", FieldType.INT32, Integer::valueOf, ints),
            column("j", FieldType.INT32, Integer::valueOf, ints),
            column("big", FieldType.INT64, Long::valueOf, longs),
            column("large", FieldType.INT64, Long::valueOf, longs),
            column("n", FieldType.DECIMAL, BigDecimal::new, decimals),
            column("m", FieldType.DECIMAL, BigDecimal::new, decimals),
            column("x", FieldType.DOUBLE, Double::valueOf, doubles),
            column("y", FieldType.DOUBLE, Double::valueOf, doubles),
            column(
                "s",
                FieldType.STRING,
                text -> text,
                ";x; 12 ;+7;-0;1;9999;2147483648;9223372036854775808;yes;F;NaN;2024-02-30;2024-2-9;2024-02-29 10:05;2024-02-29T10:05:07.25;1,5"));
    Database database = new Database();
    samples.add(database, "a", usual, 6 + samples.random.nextInt(8));
    samples.add(database, "b", usual, 3 + samples.random.nextInt(8));
    samples.add(database, "few", usual, samples.random.nextInt(3));
    samples.add(database, "many", usual, 150);
    samples.add(database, "e", extreme, EXTREMES);
    return database;
  }

  private void add(Database database, String table, List<Source> columns, int size)
      throws SQLException {
    Schema.Builder fields = Schema.builder().addInt32Field("id");
    int[] nulls = random.ints(columns.size(), 0, 3).toArray();
    for (int i = 0; i < nulls.length; i++) {
      fields.addField(columns.get(i).name, columns.get(i).type.withNullable(nulls[i] > 0));
    }
    Schema schema = fields.build();
    List<Row> rows = new ArrayList<>();
    for (int id = 1; id <= size; id++) {
      List<Object> values = new ArrayList<>(List.of(id));
      for (int i = 0; i < nulls.length; i++) {
        List<?> pool = columns.get(i).values;
        values.add(random.nextInt(8) < nulls[i] ? null : pool.get(random.nextInt(pool.size())));
      }
      rows.add(Row.withSchema(schema).attachValues(values));
    }
    database.add(table, schema, rows);
  }
}
