package dev.beamlab.bench;

import dev.beamlab.library.Tables;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.io.csv.CsvIO;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.commons.csv.CSVFormat;

/**
 * Tables.readCsv, inferring its schema, beside Beam's CsvIO, which is given the same one. The file
 * has no dates and no quoted line breaks, since CsvIO over TextIO could not read them.
 */
public final class TableSuite implements Suite {
  private static final int MILLION = 1_000_000;
  private static final String OURS = "Tables.readCsv";
  private static final String BEAMS = "Beam's CsvIO";
  private static final Schema SCHEMA =
      Schema.builder()
          .addInt64Field("id")
          .addStringField("customer")
          .addStringField("city")
          .addInt64Field("quantity")
          .addDoubleField("price")
          .addBooleanField("paid")
          .build();

  // Every runner here runs in this JVM.
  private static final LongAdder ROWS = new LongAdder();
  private static final LongAdder SUM = new LongAdder();

  @Override
  public String name() {
    return "tables";
  }

  @Override
  public void run(Track track) throws Exception {
    Race.Result small = alone(track, MILLION, 2, 3);
    Race.Result large = alone(track, 10 * MILLION, 0, 1);
    Files.delete(file(track, 10 * MILLION));
    // Linear growth is 10x; the rest allows for caches and the garbage collector.
    track.atMost("Time over a million rows", large.seconds() / small.seconds(), 15);
    track.atMost("Heap over a million rows", (double) large.peakBytes() / small.peakBytes(), 15);

    race(track, 10_000, "FusedRunner", Runners::fused, 3, 9);
    race(track, MILLION, "FusedRunner", Runners::fused, 1, 3);
    race(track, MILLION, "Flink", Runners::flink, 0, 1);
  }

  private static Race.Result alone(Track track, int rows, int warmUps, int runs) throws Exception {
    Path file = file(track, rows);
    return track
        .race(title(file, rows, "FusedRunner"))
        .time(OURS, warmUps, runs, job(Runners::fused, p -> ours(p, file)));
  }

  private static void race(
      Track track,
      int rows,
      String runner,
      Supplier<PipelineOptions> options,
      int warmUps,
      int runs)
      throws Exception {
    Path file = file(track, rows);
    Race race = track.race(title(file, rows, runner));
    // Starting a runner for the first time is no part of either reader.
    Path tiny = file(track, 10);
    job(options, p -> ours(p, tiny)).call();
    race.time(OURS, warmUps, runs, job(options, p -> ours(p, file)));
    race.time(BEAMS, warmUps, runs, job(options, p -> beams(p, file)));
    race.faster(OURS, BEAMS, 2);
  }

  private static String title(Path file, int rows, String runner) throws IOException {
    return String.format(
        Locale.ROOT,
        "Reading %,d rows of CSV, %.1f MB, on %s",
        rows,
        Files.size(file) / 1e6,
        runner);
  }

  private static PCollection<Row> ours(Pipeline p, Path file) {
    return p.apply(Tables.readCsv(file.toString()));
  }

  private static PCollection<Row> beams(Pipeline p, Path file) {
    @SuppressWarnings("deprecation") // CsvIO checks the old setting.
    CSVFormat format =
        CSVFormat.DEFAULT
            .withHeader(SCHEMA.getFieldNames().toArray(String[]::new))
            .withAllowDuplicateHeaderNames(false);
    return p.apply(TextIO.read().from(file.toString()).withSkipHeaderLines(1))
        .apply(CsvIO.parseRows(SCHEMA, format))
        .getOutput();
  }

  private static Callable<List<Long>> job(
      Supplier<PipelineOptions> options, Function<Pipeline, PCollection<Row>> read) {
    return () -> {
      Pipeline p = Pipeline.create(options.get());
      read.apply(p).apply(ParDo.of(new Digest()));
      p.run().waitUntilFinish();
      return List.of(ROWS.sumThenReset(), SUM.sumThenReset());
    };
  }

  private static Path file(Track track, int rows) throws IOException {
    Path file = track.scratch().resolve("orders-" + rows + ".csv");
    if (Files.exists(file)) {
      return file;
    }
    String[] cities = {
      "Lisbon", "Köln", "\"Portland, Oregon\"", "São Paulo", "\"The \"\"Hub\"\"\""
    };
    Random random = new Random(rows);
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(String.join(",", SCHEMA.getFieldNames()) + "\n");
      for (int id = 0; id < rows; id++) {
        out.write(
            String.join(
                ",",
                Integer.toString(id),
                "customer " + random.nextInt(100_000),
                cities[random.nextInt(cities.length)],
                Integer.toString(random.nextInt(500)),
                random.nextInt(1000) + "." + (10 + random.nextInt(90)),
                random.nextBoolean() + "\n"));
      }
    }
    return file;
  }

  private static final class Digest extends DoFn<Row, Void> {
    private static final long serialVersionUID = 1;

    @ProcessElement
    public void process(@Element Row row) {
      ROWS.increment();
      SUM.add(row.getValues().hashCode());
    }
  }
}
