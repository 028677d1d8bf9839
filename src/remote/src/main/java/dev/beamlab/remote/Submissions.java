package dev.beamlab.remote;

import dev.beamlab.code.Holders;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.runs.Graphs;
import dev.beamlab.session.runs.Readiness;
import dev.beamlab.session.steps.History;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;

/** {@code submit}, and {@code p.run()} on a remote runner. */
public final class Submissions {
  private final Holders holders;
  private final Explainer explainer;
  private final Dispatcher dispatcher;

  public Submissions(Holders holders, Explainer explainer, Dispatcher dispatcher) {
    this.holders = holders;
    this.explainer = explainer;
    this.dispatcher = dispatcher;
  }

  /** Sends these steps whole, with what they need, unless any is out of date. */
  public RemoteJob submit(History history, List<Step> steps, String... args) {
    RunnerOptions settings = RunnerOptions.of(history.pipeline().getOptions(), args);
    if (!Dispatcher.canFollow(settings)) {
      throw new SessionError(
          "submit starts a job on Dataflow or Flink, and these options do not.",
          "Add \"--runner=DataflowRunner\" or \"--runner=FlinkRunner\". run(output) runs it here, and p.run(options) takes any runner, or writes a template.");
    }
    Slice slice = Slice.of(history, steps, Slice.Shortcuts.NONE);
    Readiness readiness = new Readiness(slice, holders, explainer);
    steps.forEach(readiness::requireCurrent);
    readiness.requireCoders();
    return send(slice, settings).job().orElseThrow();
  }

  /**
   * Returns what Beam's runner does, and on Flink waits unless told not to, as that runner does.
   */
  PipelineResult run(Slice slice, PipelineOptions options) {
    RunnerOptions settings = RunnerOptions.of(options);
    boolean flink = settings.runner().equals("FlinkRunner");
    boolean attached = flink && !settings.given("attachedMode").equals(Optional.of("false"));
    Dispatcher.Started started = send(slice, settings);
    if (attached) {
      started.job().orElseThrow().waitUntilFinish();
    }
    return flink ? started.job().orElseThrow() : started.result();
  }

  private Dispatcher.Started send(Slice slice, RunnerOptions settings) {
    Dispatcher.Started started = dispatcher.send(slice, settings, Graphs.of(slice, 0), () -> {});
    started.job().ifPresent(RemoteJob::follow);
    return started;
  }
}
