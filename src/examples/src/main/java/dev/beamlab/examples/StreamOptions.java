package dev.beamlab.examples;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.PipelineOptions;
import org.joda.time.Duration;

@Description("Options for the examples whose input never ends.")
public interface StreamOptions extends PipelineOptions {
  @Description("Cancels the job after so many seconds. With 0 it runs until it is stopped.")
  @Default.Integer(0)
  int getSeconds();

  void setSeconds(int value);

  /** Runs a pipeline for as long as its options say. */
  static void run(Pipeline p) {
    p.getOptions().as(DirectOptions.class).setBlockOnRun(false);
    int seconds = p.getOptions().as(StreamOptions.class).getSeconds();
    PipelineResult job = p.run();
    PipelineResult.State state =
        seconds > 0
            ? job.waitUntilFinish(Duration.standardSeconds(seconds))
            : job.waitUntilFinish();
    try {
      if (state == null || !state.isTerminal()) {
        job.cancel();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
