package dev.beamlab.examples;

import dev.beamlab.library.Print;
import dev.beamlab.library.Sources;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.Count;

/** Reads each input pattern as a collection of its own, and counts the lines of each. */
public final class SeparateFiles {
  private SeparateFiles() {}

  public static void main(String[] args) {
    CommandLine.parse(args, InputOptions.class).ifPresent(SeparateFiles::run);
  }

  private static void run(InputOptions options) {
    Pipeline p = Pipeline.create(options);
    p.apply(Sources.files(options.getInputs()))
        .forEach(
            (name, lines) ->
                lines
                    .apply("Count " + name, Count.globally())
                    .apply("Print " + name, Print.elements().withPrefix(name + ": ")));
    p.run().waitUntilFinish();
  }
}
