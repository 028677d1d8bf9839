package dev.beamlab.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toMap;
import static org.apache.beam.sdk.values.TypeDescriptors.kvs;
import static org.apache.beam.sdk.values.TypeDescriptors.longs;
import static org.apache.beam.sdk.values.TypeDescriptors.strings;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.beamlab.library.Coders;
import dev.beamlab.library.Joins;
import dev.beamlab.library.Sql;
import dev.beamlab.library.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.transforms.Group;
import org.apache.beam.sdk.schemas.transforms.Select;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Max;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;

/** Workloads on the tables of vega-datasets. */
final class TableJobs {
  record Flight(int delay, int distance, String origin, String destination) {}

  record Airport(String iata, String state) {}

  record Departure(String state, int delay) {}

  record Route(String origin, String destination) {}

  record Late(Route route, long minutes) {}

  record Total(String state, long delay) {}

  private TableJobs() {}

  /** The delay of late flights, summed under a record as the key. */
  static Workload.Steps records(String flights) {
    return p ->
        Coders.register(p)
            .apply(Tables.readCsv(flights, Flight.class))
            .apply(Filter.by(flight -> flight.delay() > 0))
            .apply(
                "Late",
                MapElements.into(TypeDescriptor.of(Late.class))
                    .via(f -> new Late(new Route(f.origin(), f.destination()), f.delay())))
            .apply(
                "By route",
                MapElements.into(kvs(TypeDescriptor.of(Route.class), longs()))
                    .via(late -> KV.of(late.route(), late.minutes())))
            .apply(Sum.longsPerKey());
  }

  /** The north of each county, with Beam's schema transforms. */
  static Workload.Steps rows(String zipCodes) {
    return p ->
        p.apply(Tables.readCsv(zipCodes))
            .apply(
                org.apache.beam.sdk.schemas.transforms.Filter.<Row>create()
                    .<Double>whereFieldName("longitude", longitude -> longitude < -75))
            .apply(Select.fieldNames("state", "county", "latitude"))
            .apply(
                Group.<Row>byFieldNames("state", "county")
                    .aggregateField("latitude", Max.ofDoubles(), "north"))
            .apply(MapElements.into(strings()).via(Row::toString));
  }

  static Workload.Steps sql(String flights) {
    String query =
        "SELECT origin, COUNT(*) AS n, SUM(delay) AS delay FROM flights"
            + " WHERE distance > 500 GROUP BY origin";
    return p ->
        PCollectionTuple.of("flights", p.apply(Tables.readCsv(flights))).apply(Sql.query(query));
  }

  /** Writes the total delay of the flights from each state. */
  static Workload join(String flights, String airports, boolean broadcast) {
    return runner ->
        () -> {
          Path out = output();
          Pipeline p = Coders.register(runner.newPipeline());
          var join =
              Joins.inner(p.apply("Airports", Tables.readCsv(airports, Airport.class)))
                  .on("origin")
                  .equalTo("iata");
          p.apply("Flights", Tables.readCsv(flights, Flight.class))
              .apply((broadcast ? join.broadcast() : join).as(Departure.class))
              .apply(
                  "By state",
                  MapElements.into(kvs(strings(), longs()))
                      .via(d -> KV.of(d.state(), (long) d.delay())))
              .apply(Sum.longsPerKey())
              .apply(
                  "Total",
                  MapElements.into(TypeDescriptor.of(Total.class))
                      .via(total -> new Total(total.getKey(), total.getValue())))
              .apply(Tables.writeCsv(out.toString()));
          p.run().waitUntilFinish();
          return Digest.of(Files.readAllLines(out).stream());
        };
  }

  /** The same with a hash map. It splits the flights at commas, knowing that none is quoted. */
  static Fork.Job joinWithStreams(String flights, String airports) {
    return () -> {
      try (CsvReader<NamedCsvRecord> places =
              CsvReader.builder().ofNamedCsvRecord(Path.of(airports));
          Stream<String> lines = Files.lines(Path.of(flights))) {
        Map<String, String> states =
            places.stream().collect(toMap(r -> r.getField("iata"), r -> r.getField("state")));
        Map<String, Long> totals =
            lines
                .parallel()
                .filter(line -> !line.startsWith("date,"))
                .map(line -> line.split(","))
                .map(c -> new Flight(Integer.parseInt(c[1]), Integer.parseInt(c[2]), c[3], c[4]))
                .filter(flight -> states.containsKey(flight.origin()))
                .map(f -> new Departure(Objects.requireNonNull(states.get(f.origin())), f.delay()))
                .collect(groupingBy(Departure::state, summingLong(Departure::delay)));
        List<String> table = new ArrayList<>(List.of("state,delay"));
        totals.forEach((state, delay) -> table.add(state + "," + delay));
        return Digest.of(Files.readAllLines(Files.write(output(), table)).stream());
      }
    };
  }

  private static Path output() throws IOException {
    return Files.createTempDirectory("join").resolve("delays.csv");
  }
}
