package dev.beamlab.remote;

import dev.beamlab.remote.Dispatcher.Started;
import dev.beamlab.remote.Service.Status;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.StepGraph;
import java.io.IOException;
import java.io.NotSerializableException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineResult.State;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Starts each job once. One whose start was not confirmed is looked for by its name, at once and
 * again when the same steps are next sent.
 */
final class JobStarter {
  private final Screen screen;
  private final Explainer explainer;

  /** The names of the jobs that may or may not have started, by their service and steps. */
  private final Map<String, String> unanswered = new ConcurrentHashMap<>();

  JobStarter(Screen screen, Explainer explainer) {
    this.screen = screen;
    this.explainer = explainer;
  }

  Started start(
      Service service,
      List<Step> steps,
      RunnerOptions settings,
      StepGraph graph,
      Supplier<PipelineResult> run) {
    String work = service.name() + steps;
    Optional<String> given = settings.given("jobName");
    String earlier = given.isPresent() ? null : unanswered.get(work);
    if (earlier != null) {
      Optional<RemoteJob> found = find(service, earlier, graph, null);
      unanswered.remove(work);
      if (found.isPresent()
          && (!found.get().lastSeen().state().isTerminal()
              || found.get().lastSeen().state() == State.DONE)) {
        screen.notice(
            "The last try did start the job, so nothing more was sent. Submitting again starts another.");
        return new Started(found.get(), found);
      }
    }
    String name =
        given.orElseGet(() -> JobNames.unique(JobNames.stem(settings.given("appName"), steps)));
    settings.options().setJobName(name);
    if (given.isEmpty()) {
      unanswered.put(work, name);
    }
    try {
      PipelineResult result = run.get();
      unanswered.remove(work);
      Status first =
          new Status(
              service.idOf(result),
              settings.options().getJobName(),
              State.RUNNING,
              "SUBMITTED",
              Duration.ZERO);
      return new Started(result, Optional.of(job(service, first, graph, result)));
    } catch (RuntimeException e) {
      if (Thread.currentThread().isInterrupted()
          || ExceptionUtils.indexOfType(e, InterruptedException.class) >= 0) {
        screen.notice(
            "The job " + name + " may have started. Submitting again looks for it first.");
        throw e;
      }
      boolean unserializable = ExceptionUtils.indexOfType(e, NotSerializableException.class) >= 0;
      // A name that the user gave may well be another job's.
      Optional<RemoteJob> found =
          unserializable || given.isPresent() || service.isRefusal(e)
              ? Optional.empty()
              : find(service, name, graph, e);
      unanswered.remove(work);
      if (found.isPresent()) {
        return new Started(found.get(), found);
      }
      throw unserializable
          ? explainer.runFailed(steps, Optional.empty(), e, false)
          : explainer.wrap(service.name() + " did not take the job.", e, "");
    }
  }

  private Optional<RemoteJob> find(
      Service service, String name, StepGraph graph, @Nullable Throwable why) {
    try {
      return service.list(name).stream()
          .findFirst()
          .map(status -> job(service, status, graph, null));
    } catch (IOException e) {
      throw explainer.wrap(
          service.name() + " has not said whether the job " + name + " started.",
          why == null ? e : why,
          "Submitting again looks for it first, and so cannot start a second.");
    }
  }

  private RemoteJob job(
      Service service, Status status, StepGraph graph, @Nullable PipelineResult beams) {
    return new RemoteJob(service, status, new RemoteJob.Sent(graph, beams), screen, explainer);
  }
}
