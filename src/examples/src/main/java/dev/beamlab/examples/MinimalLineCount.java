package dev.beamlab.examples;

import dev.beamlab.library.Print;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.transforms.Count;

/** The smallest job: counts the lines of LICENSE in the working directory, on DirectRunner. */
public final class MinimalLineCount {
  private MinimalLineCount() {}

  public static void main(String[] args) {
    Pipeline p = Pipeline.create();
    p.apply(TextIO.read().from("LICENSE")).apply(Count.globally()).apply(Print.elements());
    p.run().waitUntilFinish();
  }
}
