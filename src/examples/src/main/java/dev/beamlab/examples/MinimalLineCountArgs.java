package dev.beamlab.examples;

import dev.beamlab.library.Print;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Count;

/** {@link MinimalLineCount} with Beam's own options, such as --runner, from the command line. */
public final class MinimalLineCountArgs {
  private MinimalLineCountArgs() {}

  public static void main(String[] args) {
    if (CommandLine.printedHelp(args, PipelineOptions.class)) {
      return;
    }
    PipelineOptions options = PipelineOptionsFactory.fromArgs(args).create();
    Pipeline p = Pipeline.create(options);
    p.apply(TextIO.read().from("LICENSE")).apply(Count.globally()).apply(Print.elements());
    p.run().waitUntilFinish();
  }
}
