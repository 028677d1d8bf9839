package dev.beamlab.examples;

import dev.beamlab.library.Print;
import dev.beamlab.library.Sources;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.Count;

/** Reads every file that the inputs match as one collection, and counts its lines by file. */
public final class ManyFiles {
  private ManyFiles() {}

  public static void main(String[] args) {
    CommandLine.parse(args, InputOptions.class).ifPresent(ManyFiles::run);
  }

  private static void run(InputOptions options) {
    Pipeline p = Pipeline.create(options);
    p.apply(Sources.lines(options.getInputs()).withFileNames())
        .apply(Count.perKey())
        .apply(Print.elements());
    p.run().waitUntilFinish();
  }
}
