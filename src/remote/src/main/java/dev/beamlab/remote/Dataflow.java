package dev.beamlab.remote;

import static org.apache.commons.lang3.StringUtils.isBlank;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.HttpResponseException;
import com.google.api.services.dataflow.Dataflow.Projects.Locations.Jobs;
import com.google.api.services.dataflow.model.Job;
import com.google.api.services.dataflow.model.JobMessage;
import com.google.api.services.dataflow.model.ListJobMessagesResponse;
import com.google.api.services.dataflow.model.ListJobsResponse;
import com.google.protobuf.Message;
import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.remote.shipping.LocalPaths;
import dev.beamlab.remote.shipping.StagedFiles;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Slice;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.runners.dataflow.DataflowPipelineJob;
import org.apache.beam.runners.dataflow.options.DataflowPipelineOptions;
import org.apache.beam.runners.dataflow.util.MonitoringUtil;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineResult.State;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.util.construction.Environments;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Google Cloud Dataflow, in one project and region, through Beam's own client. */
final class Dataflow implements Service {
  /** Names none of Google's classes, which whoever embeds a session need not have. */
  record BeamRunner(Explainer explainer) implements Runner {
    @Override
    public String beamClass() {
      return "org.apache.beam.runners.dataflow.DataflowRunner";
    }

    @Override
    public Service connect(RunnerOptions settings, boolean toSubmit) {
      return new Dataflow(settings, toSubmit);
    }

    @Override
    public boolean startsJob(RunnerOptions settings) {
      return settings.given("templateLocation").isEmpty();
    }

    /** Beam has the runner check, and write in, the options of a new pipeline. It gets a copy. */
    @Override
    public Pipeline create(PipelineOptions options, Function<PipelineOptions, Pipeline> beam) {
      RunnerOptions settings = RunnerOptions.of(options);
      defaults(settings, options);
      Service unusedCheck = connect(settings, true);
      // This spares it a scan of the class path.
      settings.setDefault("filesToStage", List.of());
      try {
        Pipeline pipeline = beam.apply(settings.options());
        Hierarchy.Undo unusedForGood = new Hierarchy(pipeline).swap(options);
        return pipeline;
      } catch (RuntimeException e) {
        throw explainer.wrap("Dataflow cannot use these options.", e, "");
      }
    }
  }

  private static final Pattern JAVA_IN_IMAGE = Pattern.compile("beam[-_]java(\\d+)");
  private static final int MOST_LISTED = 200;

  private final DataflowPipelineOptions options;

  /** Each job's messages so far, so that a poll asks only for newer ones. */
  private final Map<String, Set<Message>> messages = new ConcurrentHashMap<>();

  /** Takes defaults from the environment, and throws one error for all that is still missing. */
  private Dataflow(RunnerOptions settings, boolean toSubmit) {
    options = settings.options().as(DataflowPipelineOptions.class);
    defaults(settings, options);
    List<String> missing = new ArrayList<>();
    if (isBlank(options.getProject())) {
      missing.add("a project: give --project=ID, or set PROJECT");
    }
    if (isBlank(options.getRegion())) {
      missing.add("a region: give one, as in --region=us-central1, or set REGION");
    }
    String temporary = settings.given("gcpTempLocation").orElse(options.getTempLocation());
    if (toSubmit && (isBlank(temporary) || LocalPaths.isLocal(temporary))) {
      missing.add(
          "a place in Cloud Storage for its files"
              + (isBlank(temporary) ? "" : ", not the local path " + temporary)
              + ": give --tempLocation=gs://NAME/temp, or set BUCKET");
    }
    if (options.getGcpCredential() == null) {
      missing.add(
          "credentials: run gcloud auth application-default login, or set GOOGLE_APPLICATION_CREDENTIALS");
    }
    if (!missing.isEmpty()) {
      throw new SessionError(
          "Dataflow needs:\n  " + String.join("\n  ", missing),
          "The environment's variables must be set before the session starts.");
    }
  }

  /** Sets on {@code target} what the environment offers and {@code settings} lack. */
  private static void defaults(RunnerOptions settings, PipelineOptions target) {
    DataflowPipelineOptions options = target.as(DataflowPipelineOptions.class);
    fallback(settings, "project", "PROJECT").ifPresent(options::setProject);
    fallback(settings, "region", "REGION").ifPresent(options::setRegion);
    fallback(settings, "tempLocation", "BUCKET")
        .map(bucket -> "gs://" + bucket.replaceAll("^gs://|/+$", "") + "/temp")
        .ifPresent(options::setTempLocation);
  }

  @Override
  public String name() {
    return "Dataflow";
  }

  @Override
  public boolean isOnThisMachine() {
    return false;
  }

  @Override
  public boolean hasJvmsForEachJob() {
    return true;
  }

  @Override
  public boolean isAlwaysUp() {
    return true;
  }

  @Override
  public void check(Slice slice, StagedFiles staged) throws IOException {
    LocalPaths.refuse(slice);
    String named = options.getSdkContainerImage();
    Matcher image = JAVA_IN_IMAGE.matcher(String.valueOf(named));
    if (image.find()) {
      staged.requireJava(
          Integer.parseInt(image.group(1)),
          "Fix: leave out --sdkContainerImage, or name a newer one.");
    } else if (named == null || named.contains("IMAGE")) {
      // Beam picks the image, and for a JDK newer than all of them it picks the newest.
      staged.requireJava(
          Integer.parseInt(Environments.getJavaVersion().specification()),
          "Fix: Beam has no newer image, so name one of your own in --sdkContainerImage.");
    }
  }

  @Override
  public List<Path> arrange(List<Path> kit, Path scratch) {
    return kit.stream()
        .filter(jar -> !jar.toFile().getName().startsWith("beam-runners-flink"))
        .toList();
  }

  @Override
  public String idOf(PipelineResult started) {
    return ((DataflowPipelineJob) started).getJobId();
  }

  /** A conflict may be the answer to a retry of the very request that started the job. */
  @Override
  public boolean isRefusal(Throwable failure) {
    HttpResponseException answer =
        ExceptionUtils.throwableOfType(failure, HttpResponseException.class);
    return answer != null && Set.of(400, 401, 403, 404).contains(answer.getStatusCode());
  }

  @Override
  public boolean mayPass(IOException failure) {
    return !(failure instanceof NotNow) && !isRefusal(failure);
  }

  @Override
  public Status status(String id) throws IOException {
    return status(jobs().get(options.getProject(), options.getRegion(), id).execute());
  }

  @Override
  public synchronized List<Message> messages(String id) throws IOException {
    Set<Message> known = messages.computeIfAbsent(id, unused -> new LinkedHashSet<>());
    Jobs.Messages.List request =
        jobs()
            .messages()
            .list(options.getProject(), options.getRegion(), id)
            .setMinimumImportance("JOB_MESSAGE_BASIC");
    known.stream()
        .map(Message::time)
        .max(Instant::compareTo)
        .ifPresent(last -> request.setStartTime(last.toString()));
    do {
      ListJobMessagesResponse page = request.execute();
      for (JobMessage message : orNone(page.getJobMessages())) {
        known.add(
            new Message(
                Instant.parse(message.getTime()),
                "JOB_MESSAGE_ERROR".equals(message.getMessageImportance()),
                Objects.toString(message.getMessageText(), "")));
      }
      request.setPageToken(page.getNextPageToken());
    } while (!isBlank(request.getPageToken()));
    return List.copyOf(known);
  }

  @Override
  public List<Status> list(@Nullable String name) throws IOException {
    List<Status> found = new ArrayList<>();
    Jobs.List request =
        jobs().list(options.getProject(), options.getRegion()).setFilter("ALL").setName(name);
    do {
      ListJobsResponse page = request.execute();
      orNone(page.getJobs()).forEach(job -> found.add(status(job)));
      request.setPageToken(page.getNextPageToken());
    } while (!isBlank(request.getPageToken()) && found.size() < MOST_LISTED);
    return found.stream().filter(job -> name == null || job.name().equals(name)).toList();
  }

  @Override
  public void cancel(String id) throws IOException {
    request(id, "JOB_STATE_CANCELLED");
  }

  @Override
  public void drain(String id) throws IOException {
    request(id, "JOB_STATE_DRAINED");
  }

  @Override
  public String link(String id) {
    return MonitoringUtil.getJobMonitoringPageURL(options.getProject(), options.getRegion(), id);
  }

  @Override
  public String stopCommand(String id) {
    return MonitoringUtil.getGcloudCancelCommand(options, id);
  }

  @Override
  public Duration pollInterval() {
    return Duration.ofSeconds(2);
  }

  private void request(String id, String state) throws IOException {
    Job change = new Job().setId(id).setProjectId(options.getProject()).setRequestedState(state);
    try {
      jobs().update(options.getProject(), options.getRegion(), id, change).execute();
    } catch (GoogleJsonResponseException e) {
      boolean early =
          e.getDetails() != null && "FAILED_PRECONDITION".equals(e.getDetails().get("status"));
      throw early ? new NotNow(e) : e;
    }
  }

  private Jobs jobs() {
    return options.getDataflowClient().projects().locations().jobs();
  }

  private static Status status(Job job) {
    // The answer to a creation has no state yet, and Beam 2.70 does not know a queued job.
    String word = Objects.toString(job.getCurrentState(), "JOB_STATE_PENDING");
    State state = word.equals("JOB_STATE_QUEUED") ? State.RUNNING : MonitoringUtil.toState(word);
    Instant end = state.isTerminal() ? time(job.getCurrentStateTime()) : Instant.now();
    return new Status(
        job.getId(),
        job.getName(),
        state,
        word.replace("JOB_STATE_", ""),
        Duration.between(time(job.getCreateTime()), end));
  }

  private static Instant time(@Nullable String text) {
    return text == null ? Instant.now() : Instant.parse(text);
  }

  private static Optional<String> fallback(RunnerOptions settings, String option, String variable) {
    return Optional.ofNullable(System.getenv(variable))
        .map(String::strip)
        .filter(value -> !value.isEmpty() && settings.given(option).isEmpty());
  }

  private static <T> List<T> orNone(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }
}
