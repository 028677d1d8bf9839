package dev.beamlab.session.runs;

import dev.beamlab.session.code.Piece;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Step;
import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.FileStagingOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.util.construction.resources.PipelineResources;

/** Keeps a session from starting a Dataflow job that its workers could not run. */
final class DataflowJobs {
  /** The patched copy of Beam, and the jars that only list others. */
  private static final Set<String> SESSION_ONLY =
      Set.of("overlay.jar", "beamlab.jar", "kit.jar", "all.jar", "modules");

  private DataflowJobs() {}

  /** Does nothing unless the options name Dataflow. */
  static void prepare(List<Step> steps, PipelineOptions options) {
    if (!options.getRunner().getSimpleName().endsWith("DataflowRunner")) {
      return;
    }
    for (Step step : steps) {
      Optional<Piece> typed = step.code().stream().findFirst();
      if (typed.isPresent()) {
        throw new SessionError(
            "Nothing was sent: step "
                + step
                + " uses "
                + typed.get().describe()
                + " from this session, which Dataflow's workers would not have.",
            "Compile that code into a jar, and add it with /env --class-path or %jars.");
      }
    }
    FileStagingOptions staging = options.as(FileStagingOptions.class);
    List<String> files = staging.getFilesToStage();
    if (files == null) {
      files =
          PipelineResources.detectClassPathResourcesToStage(
              Pipeline.class.getClassLoader(), options);
    }
    staging.setFilesToStage(
        files.stream().filter(file -> !SESSION_ONLY.contains(new File(file).getName())).toList());
  }
}
