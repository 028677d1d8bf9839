package dev.beamlab.bench;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.Joins;
import java.io.Serializable;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.transforms.Join;
import org.apache.beam.sdk.schemas.transforms.Select;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;

/** Joins beside Beam's schema Join and a flattening Select, on the same Rows and runner. */
final class JoinSuite implements Suite {
  private static final String TENFOLD = "Joins, ten times the rows";
  private static final String OURS = "Joins";
  private static final String BEAMS = "Beam's Join and Select";

  private static final Schema ORDER =
      Schema.builder()
          .addInt64Field("orderId")
          .addInt64Field("customerId")
          .addStringField("product")
          .addInt32Field("quantity")
          .addDoubleField("price")
          .build();
  private static final Schema CUSTOMER =
      Schema.builder()
          .addInt64Field("customerId")
          .addStringField("name")
          .addStringField("country")
          .build();
  private static final String[] PRODUCTS =
      IntStream.range(0, 5000).mapToObj(n -> "product " + n).toArray(String[]::new);

  private interface Joiner extends BinaryOperator<PCollection<Row>>, Serializable {}

  @Override
  public void run(Track track) throws Exception {
    int orders = track.inputs().scaled(1_000_000);
    Race race = race(track, "1M orders, 100,000 customers, FusedRunner", Runner.FUSED, orders, 10);
    race.forkOther(TENFOLD, job(10L * orders, 10, JoinSuite::ours).on(Runner.FUSED));
    race.growsLinearly(TENFOLD, OURS);
    race(track, "1M orders, 1M customers, FusedRunner", Runner.FUSED, orders, 1);
    race(track, "1M orders, 100,000 customers, Flink", Runner.FLINK, orders, 10);
  }

  private static Race race(Track track, String title, Runner runner, long orders, int perCustomer)
      throws Exception {
    Race race = track.race(title);
    race.fork(OURS, job(orders, perCustomer, JoinSuite::ours).on(runner));
    race.fork(BEAMS, job(orders, perCustomer, JoinSuite::beams).on(runner));
    race.faster(OURS, BEAMS, 2);
    return race;
  }

  private static PCollection<Row> ours(PCollection<Row> orders, PCollection<Row> customers) {
    return orders.apply(Joins.inner(customers).on("customerId"));
  }

  private static PCollection<Row> beams(PCollection<Row> orders, PCollection<Row> customers) {
    return orders
        .apply(Join.<Row, Row>innerJoin(customers).using("customerId"))
        .apply(Select.fieldNames("lhs.*", "rhs.name", "rhs.country"));
  }

  private static Workload.Steps job(long orders, int perCustomer, Joiner join) {
    long customers = orders / perCustomer;
    return p ->
        join.apply(
                rows(p, "Orders", ORDER, orders, n -> order(n, customers)),
                rows(p, "Customers", CUSTOMER, customers, JoinSuite::customer))
            .apply(MapElements.into(TypeDescriptors.longs()).via(JoinSuite::orderByName));
  }

  private static long orderByName(Row row) {
    return requireNonNull(row.getInt64(0)) * requireNonNull(row.getString(5)).hashCode();
  }

  private static Row order(long n, long customers) {
    long scattered = (n * 0x9E3779B97F4A7C15L) >>> 20;
    String product = PRODUCTS[(int) (scattered / 7 % PRODUCTS.length)];
    return Row.withSchema(ORDER)
        .attachValues(n, scattered % customers, product, (int) (n % 9), n % 1000 / 8.0);
  }

  private static Row customer(long n) {
    return Row.withSchema(CUSTOMER).attachValues(n, "customer " + n, "c" + n % 200);
  }

  private static PCollection<Row> rows(
      Pipeline p, String name, Schema schema, long count, SerializableFunction<Long, Row> make) {
    // A thousand rows to each number, or Flink's cost of reading a source would hide the join's.
    return p.apply("Number" + name, GenerateSequence.from(0).to(count / 1000))
        .apply(
            name,
            FlatMapElements.into(TypeDescriptors.rows())
                .via(
                    (Long n) ->
                        LongStream.range(1000 * n, 1000 * (n + 1)).mapToObj(make::apply).toList()))
        .setRowSchema(schema);
  }
}
