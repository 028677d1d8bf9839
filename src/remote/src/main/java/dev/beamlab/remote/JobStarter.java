package dev.beamlab.remote;

import dev.beamlab.remote.Dispatcher.Started;
import dev.beamlab.remote.Service.Status;
import dev.beamlab.session.Session;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.StepGraph;
import java.io.IOException;
import java.io.NotSerializableException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineResult.State;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Starts each job once. One whose start was not confirmed is looked for by its name, at once and
 * again when the same steps are next sent.
 */
final class JobStarter {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("MMdd-HHmmss").withZone(ZoneOffset.UTC);
  private static final int LONGEST_STEM = 40;

  private final Session session;

  /** The names of the jobs that may or may not have started, by their service and steps. */
  private final Map<String, String> unanswered = new ConcurrentHashMap<>();

  JobStarter(Session session) {
    this.session = session;
  }

  /** A {@code purpose} that is not empty sets the job apart from all others of these steps. */
  Started start(
      Service service,
      List<Step> steps,
      String purpose,
      RunnerOptions settings,
      StepGraph graph,
      Supplier<PipelineResult> run) {
    String work = purpose.isEmpty() ? service.name() + steps : purpose;
    Optional<String> given = settings.given("jobName");
    String earlier = given.isPresent() ? null : unanswered.get(work);
    if (earlier != null) {
      Status found = find(service, earlier, null).orElse(null);
      unanswered.remove(work);
      if (found != null && (!found.state().isTerminal() || found.state() == State.DONE)) {
        session.notice(
            "The last try did start the job, so nothing more was sent. Submitting again starts another.");
        return started(service, found, graph, null);
      }
    }
    String name = given.orElseGet(() -> newName(settings.given("appName"), steps));
    settings.options().setJobName(name);
    if (given.isEmpty()) {
      unanswered.put(work, name);
    }
    try {
      PipelineResult result = run.get();
      unanswered.remove(work);
      String named = settings.options().getJobName();
      Status first =
          new Status(service.idOf(result), named, State.RUNNING, "SUBMITTED", Duration.ZERO);
      return started(service, first, graph, result);
    } catch (RuntimeException e) {
      if (Thread.currentThread().isInterrupted()
          || ExceptionUtils.indexOfType(e, InterruptedException.class) >= 0) {
        String next =
            purpose.isEmpty()
                ? "Submitting again looks for it first."
                : "If so, it will be cancelled.";
        session.notice("The job " + name + " may have started. " + next);
        throw e;
      }
      boolean unserializable = ExceptionUtils.indexOfType(e, NotSerializableException.class) >= 0;
      // A name that the user gave may well be another job's.
      Optional<Status> found =
          unserializable || given.isPresent() || service.isRefusal(e)
              ? Optional.empty()
              : find(service, name, e);
      unanswered.remove(work);
      if (found.isPresent()) {
        return started(service, found.get(), graph, null);
      }
      throw unserializable
          ? session.explainer().runFailed(steps, Optional.empty(), e, false)
          : session.explainer().wrap(service.name() + " did not take the job.", e, "");
    }
  }

  /** Gives up the name of the job for this purpose, if its start was not confirmed. */
  Optional<String> forget(String purpose) {
    return Optional.ofNullable(unanswered.remove(purpose));
  }

  private Optional<Status> find(Service service, String name, @Nullable Throwable why) {
    try {
      return service.list(name).stream().findFirst();
    } catch (IOException e) {
      String text = service.name() + " has not said whether the job " + name + " started.";
      String advice = "Submitting again looks for it first, and so cannot start a second.";
      throw session.explainer().wrap(text, why == null ? e : why, advice);
    }
  }

  /** {@code beams} is null for a job that was found by its name. */
  private Started started(
      Service service, Status status, StepGraph graph, @Nullable PipelineResult beams) {
    RemoteJob job = new RemoteJob(service, status, new RemoteJob.Sent(graph, beams), session);
    return new Started(beams == null ? job : beams, Optional.of(job));
  }

  /** After the program or, for what was typed at the prompt, after its last step. */
  private static String newName(Optional<String> appName, List<Step> steps) {
    // Beam's default is the class that made the options: a snippet's holder, or Pipeline itself.
    String words =
        appName
            .filter(name -> !name.matches("\\$JShell.*|Pipeline|unknown"))
            .orElseGet(() -> steps.isEmpty() ? "" : steps.get(steps.size() - 1).name());
    String stem =
        words.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^[^a-z]+", "");
    stem = StringUtils.left(stem, LONGEST_STEM).replaceAll("-$", "");
    int salt = ThreadLocalRandom.current().nextInt(1 << 16);
    return "%s-%s-%04x"
        .formatted(stem.isEmpty() ? "beamlab" : stem, TIME.format(Instant.now()), salt);
  }
}
