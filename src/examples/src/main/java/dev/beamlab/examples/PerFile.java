package dev.beamlab.examples;

import dev.beamlab.library.Print;
import dev.beamlab.library.Sources;
import dev.beamlab.library.Tables;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.Validation;
import org.apache.beam.sdk.values.Row;

/** Reads each CSV file that a pattern matches with a schema of its own, and prints a few rows. */
public final class PerFile {
  private PerFile() {}

  @Description("Options for PerFile.")
  public interface PerFileOptions extends PipelineOptions {
    @Description("The pattern of CSV files, such as data/**.csv.")
    @Validation.Required
    String getPattern();

    void setPattern(String value);
  }

  public static void main(String[] args) {
    CommandLine.parse(args, PerFileOptions.class).ifPresent(PerFile::run);
  }

  private static void run(PerFileOptions options) {
    Pipeline p = Pipeline.create(options);
    p.apply(Sources.perFile(options.getPattern()).readWith(Tables::readCsv))
        .forEach(
            (name, rows) ->
                rows.apply(
                    "Print " + name, Print.<Row>elements().withPrefix(name + ": ").withLimit(3)));
    p.run().waitUntilFinish();
  }
}
