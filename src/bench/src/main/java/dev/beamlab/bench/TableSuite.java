package dev.beamlab.bench;

import dev.beamlab.library.Tables;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.io.csv.CsvIO;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.commons.csv.CSVFormat;

/**
 * Tables.readCsv, inferring its schema, beside Beam's CsvIO, which is given the same one. The file
 * has no dates and no quoted line breaks, since CsvIO over TextIO could not read them.
 */
final class TableSuite implements Suite {
  private static final String TENFOLD = "Tables.readCsv, ten times the rows";
  private static final String OURS = "Tables.readCsv";
  private static final String BEAMS = "Beam's CsvIO";
  private static final Schema SCHEMA =
      Schema.builder()
          .addStringField("zip_code")
          .addDoubleField("latitude")
          .addDoubleField("longitude")
          .addStringField("city")
          .addStringField("state")
          .addStringField("county")
          .build();

  @Override
  public void run(Track track) throws Exception {
    Inputs in = track.inputs();
    race(track, "10,000 zip codes, FusedRunner", in.table("zipcodes.csv", 10_000), Runner.FUSED);
    String million = in.table("zipcodes.csv", 1_000_000);
    Race race = race(track, "1M zip codes, FusedRunner", million, Runner.FUSED);
    race.forkOther(TENFOLD, ours(in.table("zipcodes.csv", 10_000_000)).on(Runner.FUSED));
    race.growsLinearly(TENFOLD, OURS);
    race(track, "1M zip codes, Flink", million, Runner.FLINK);
  }

  private static Race race(Track track, String title, String file, Runner runner) throws Exception {
    Race race = track.race(title);
    race.fork(OURS, ours(file).on(runner));
    race.fork(BEAMS, beams(file).on(runner));
    race.faster(OURS, BEAMS, 2);
    return race;
  }

  private static Workload.Steps ours(String file) {
    return p -> p.apply(Tables.readCsv(file));
  }

  private static Workload.Steps beams(String file) {
    return p -> {
      @SuppressWarnings("deprecation") // CsvIO checks the old setting.
      CSVFormat format =
          CSVFormat.DEFAULT
              .withHeader(SCHEMA.getFieldNames().toArray(String[]::new))
              .withAllowDuplicateHeaderNames(false);
      return p.apply(TextIO.read().from(file).withSkipHeaderLines(1))
          .apply(CsvIO.parseRows(SCHEMA, format))
          .getOutput();
    };
  }
}
