package dev.beamlab.bench;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.Joins;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.transforms.Join;
import org.apache.beam.sdk.schemas.transforms.Select;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;

/** Joins beside Beam's schema Join and a flattening Select, on the same Rows and runner. */
public final class JoinSuite implements Suite {
  private static final int MILLION = 1_000_000;
  private static final String OURS = "Joins";
  private static final String BEAMS = "Beam's Join and Select";

  // Every runner here runs in this JVM.
  private static final LongAdder ROWS = new LongAdder();
  private static final LongAdder SUM = new LongAdder();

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

  @Override
  public String name() {
    return "joins";
  }

  @Override
  public void run(Track track) throws Exception {
    Race.Result small = race(track, "FusedRunner", Runners::fused, 10, 6, 7);
    race(track, "FusedRunner", Runners::fused, 1, 1, 3);

    Race.Result large =
        track
            .race(title(10 * MILLION, 10, "FusedRunner"))
            .time(OURS, 0, 1, job(Runners::fused, 10 * MILLION, 10, JoinSuite::ours));
    // Linear growth is 10x; the rest allows for caches and the garbage collector.
    track.atMost("Time over a million rows", large.seconds() / small.seconds(), 15);
    track.atMost("Heap over a million rows", (double) large.peakBytes() / small.peakBytes(), 15);

    race(track, "Flink", Runners::flink, 10, 2, 3);
  }

  private static Race.Result race(
      Track track,
      String runner,
      Supplier<PipelineOptions> options,
      int perCustomer,
      int warmUps,
      int runs)
      throws Exception {
    Race race = track.race(title(MILLION, perCustomer, runner));
    Race.Result result =
        race.time(OURS, warmUps, runs, job(options, MILLION, perCustomer, JoinSuite::ours));
    race.time(BEAMS, warmUps, runs, job(options, MILLION, perCustomer, JoinSuite::beams));
    race.faster(OURS, BEAMS, 2);
    return result;
  }

  private static String title(int orders, int perCustomer, String runner) {
    return String.format(
        Locale.ROOT,
        "Inner join of %,d orders to %,d customers, on %s",
        orders,
        orders / perCustomer,
        runner);
  }

  private static PCollection<Row> ours(PCollection<Row> orders, PCollection<Row> customers) {
    return orders.apply(Joins.inner(customers).on("customerId"));
  }

  private static PCollection<Row> beams(PCollection<Row> orders, PCollection<Row> customers) {
    return orders
        .apply(Join.<Row, Row>innerJoin(customers).using("customerId"))
        .apply(Select.fieldNames("lhs.*", "rhs.name", "rhs.country"));
  }

  private static Callable<List<Long>> job(
      Supplier<PipelineOptions> options,
      long orders,
      int perCustomer,
      BinaryOperator<PCollection<Row>> join) {
    long customers = orders / perCustomer;
    return () -> {
      Pipeline p = Pipeline.create(options.get());
      join.apply(
              rows(p, "Orders", ORDER, orders, n -> order(n, customers)),
              rows(p, "Customers", CUSTOMER, customers, JoinSuite::customer))
          .apply(ParDo.of(new Digest()));
      p.run().waitUntilFinish();
      return List.of(ROWS.sumThenReset(), SUM.sumThenReset());
    };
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

  /** Counts the rows, and sums a product of the order's number and the customer's name. */
  private static final class Digest extends DoFn<Row, Void> {
    private static final long serialVersionUID = 1;

    private long rows;
    private long sum;

    @ProcessElement
    public void process(@Element Row row) {
      rows++;
      sum += requireNonNull(row.getInt64(0)) * requireNonNull(row.getString(5)).hashCode();
    }

    @FinishBundle
    public void report() {
      ROWS.add(rows);
      SUM.add(sum);
      rows = 0;
      sum = 0;
    }
  }
}
