package dev.beamlab.examples;

import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.Validation;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.ToString;

/** Counts lines, with options of its own that have descriptions, a default and validation. */
public final class LineCount {
  private LineCount() {}

  @Description("Options for LineCount.")
  public interface LineCountOptions extends PipelineOptions {
    @Description("The file, or pattern of files, whose lines are counted.")
    @Default.String("gs://apache-beam-samples/shakespeare/kinglear.txt")
    String getInputFile();

    void setInputFile(String value);

    @Description("The file to which the count is written.")
    @Validation.Required
    String getOutput();

    void setOutput(String value);
  }

  public static void main(String[] args) {
    CommandLine.parse(args, LineCountOptions.class).ifPresent(LineCount::run);
  }

  private static void run(LineCountOptions options) {
    Pipeline p = Pipeline.create(options);
    p.apply("ReadLines", TextIO.read().from(options.getInputFile()))
        .apply("CountLines", Count.globally())
        .apply("Format", ToString.elements())
        .apply("WriteCount", TextIO.write().to(options.getOutput()).withoutSharding());
    p.run().waitUntilFinish();
  }
}
