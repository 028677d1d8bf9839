package dev.beamlab.library.sources;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.options.ExperimentalOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.POutput;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A source whose steps depend on a list. It adds the experiment that Dataflow needs for that. */
abstract class VariableShape<OutputT extends POutput> extends PTransform<PBegin, OutputT> {
  private static final Logger LOG = LoggerFactory.getLogger(VariableShape.class);
  private static final String EXPERIMENT = "allow_non_updatable_job";

  VariableShape(String name) {
    super(name);
  }

  abstract OutputT shape(PBegin input);

  /** Other runners ignore the experiment, and it is then there if the runner is chosen later. */
  @Override
  public final OutputT expand(PBegin input) {
    OutputT output = shape(input);
    addExperiment(input.getPipeline().getOptions());
    return output;
  }

  /** Beam calls this with the options of the run, which need not be the pipeline's own. */
  @Override
  public final void validate(@Nullable PipelineOptions options) {
    if (options != null && options.getRunner().getSimpleName().endsWith("DataflowRunner")) {
      addExperiment(options);
      LOG.warn(
          "{} runs with --experiments={}, so this job cannot be updated in place. To change it,"
              + " drain it and start another.",
          getName(),
          EXPERIMENT);
    }
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder.add(DisplayData.item("experiment", EXPERIMENT).withLabel("Added Experiment"));
  }

  /** Beam's own method changes the list in place, and a user's list may be immutable. */
  private static void addExperiment(PipelineOptions options) {
    if (!ExperimentalOptions.hasExperiment(options, EXPERIMENT)) {
      ExperimentalOptions experimental = options.as(ExperimentalOptions.class);
      List<String> experiments =
          new ArrayList<>(Objects.requireNonNullElse(experimental.getExperiments(), List.of()));
      experiments.add(EXPERIMENT);
      experimental.setExperiments(experiments);
    }
  }
}
