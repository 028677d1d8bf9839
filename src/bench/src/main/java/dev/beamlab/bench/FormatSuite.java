package dev.beamlab.bench;

import dev.beamlab.library.Coders;
import dev.beamlab.library.Tables;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.extensions.avro.io.AvroIO;
import org.apache.beam.sdk.io.parquet.ParquetIO;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;

/** Tables.read of vega's three million flights, beside Beam's ParquetIO and AvroIO. */
final class FormatSuite implements Suite {
  private static final String OURS = "Tables.read";
  private static final String ROWS = "Tables.read, every column as Rows";
  private static final String TENFOLD = "Tables.read, ten times the rows";
  private static final String PARQUET = "ParquetIO";
  private static final String PROJECTED = "ParquetIO, with a projection";
  private static final String AVRO = "AvroIO, with a mapper";

  record Origin(String origin) {}

  record Flight(LocalDateTime date, long delay, long distance, String origin, String destination) {}

  @Override
  public void run(Track track) throws Exception {
    String parquet = track.inputs().vega("flights-3m.parquet");
    Race race = track.race("A count by origin of 3M flights in Parquet");
    race.fork(OURS, byOrigin(parquet));
    race.fork(
        ROWS,
        counted(p -> p.apply(Tables.read(parquet)).apply(text(row -> row.getString("origin")))));
    race.fork(
        PARQUET,
        counted(
            p ->
                p.apply(
                    ParquetIO.parseGenericRecords(FormatSuite::origin)
                        .from(parquet)
                        .withCoder(StringUtf8Coder.of()))));
    race.fork(
        PROJECTED,
        counted(
            p -> {
              Schema origin =
                  SchemaBuilder.record("Flight").fields().optionalString("origin").endRecord();
              return p.apply(ParquetIO.read(origin).withProjection(origin, origin).from(parquet))
                  .apply(text(FormatSuite::origin));
            }));
    race.faster(OURS, PARQUET, 4);
    race.forkOther(TENFOLD, byOrigin(tenfoldParquet(parquet, track.scratch())));
    race.staysFlat(TENFOLD, OURS);

    String avro = track.scratch().resolve("flights.avro").toString();
    Pipeline copy = Runner.FUSED.newPipeline();
    copy.apply(Tables.read(parquet, Flight.class)).apply(Tables.write(avro));
    copy.run().waitUntilFinish();
    race = track.race("3M flights in Avro as records");
    race.fork(OURS, flights(avro).on(Runner.FUSED));
    Workload.Steps mapped =
        p ->
            p.apply(
                AvroIO.parseGenericRecords(FormatSuite::flight)
                    .from(avro)
                    .withCoder(Coders.of(Flight.class)));
    race.fork(AVRO, mapped.on(Runner.FUSED));
    race.faster(OURS, AVRO, 1);
    race.forkOther(TENFOLD, flights(tenfoldAvro(avro, track.scratch())).on(Runner.FUSED));
    race.staysFlat(TENFOLD, OURS);
  }

  private interface Origins extends Serializable {
    PCollection<String> build(Pipeline p);
  }

  private static Fork.Job counted(Origins origins) {
    return ((Workload.Steps) p -> origins.build(p).apply(Count.perElement())).on(Runner.FUSED);
  }

  private static Fork.Job byOrigin(String file) {
    return counted(p -> p.apply(Tables.read(file, Origin.class)).apply(text(Origin::origin)));
  }

  private static Workload.Steps flights(String file) {
    return p -> p.apply(Tables.read(file, Flight.class));
  }

  private static <T> MapElements<T, String> text(SerializableFunction<T, String> origin) {
    return MapElements.into(TypeDescriptors.strings()).via(origin);
  }

  private static String origin(GenericRecord flight) {
    return flight.get("origin").toString();
  }

  private static Flight flight(GenericRecord flight) {
    long micros = (Long) flight.get(0);
    return new Flight(
        LocalDateTime.ofEpochSecond(
            micros / 1_000_000, (int) (micros % 1_000_000) * 1000, ZoneOffset.UTC),
        (Long) flight.get(1),
        (Long) flight.get(2),
        flight.get(3).toString(),
        flight.get(4).toString());
  }

  private static String tenfoldParquet(String file, Path scratch) throws IOException {
    Path large = scratch.resolve("tenfold.parquet");
    try (ParquetFileReader in = ParquetFileReader.open(new LocalInputFile(Path.of(file)))) {
      ParquetFileWriter out =
          new ParquetFileWriter(
              new LocalOutputFile(large),
              in.getFileMetaData().getSchema(),
              ParquetFileWriter.Mode.CREATE,
              0,
              0,
              null,
              ParquetProperties.builder().build());
      out.start();
      for (int i = 0; i < 10; i++) {
        in.appendTo(out);
      }
      out.end(Map.of());
    }
    return large.toString();
  }

  private static String tenfoldAvro(String file, Path scratch) throws IOException {
    Path large = Files.copy(Path.of(file), scratch.resolve("tenfold.avro"));
    try (var out = new DataFileWriter<>(new GenericDatumWriter<>()).appendTo(large.toFile())) {
      for (int i = 1; i < 10; i++) {
        try (var in = new DataFileReader<>(new File(file), new GenericDatumReader<>())) {
          out.appendAllFrom(in, false);
        }
      }
    }
    return large.toString();
  }
}
