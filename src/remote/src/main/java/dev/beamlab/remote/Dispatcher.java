package dev.beamlab.remote;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.UserCode;
import dev.beamlab.remote.shipping.ShippedClasses;
import dev.beamlab.remote.shipping.StagedFiles;
import dev.beamlab.session.Session;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.runs.Graphs;
import dev.beamlab.session.runs.RemoteRunners;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.StepGraph;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineResult.State;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.options.FileStagingOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Sends slices to remote runners with what they need of the session, and remembers the jobs. */
@Internal
public final class Dispatcher implements RemoteRunners {

  /** What Beam's runner returned, and the handle, unless it is of a kind that we cannot follow. */
  record Started(PipelineResult result, Optional<RemoteJob> job) {}

  private final Session session = Session.current();
  private final List<RemoteJob> jobs = new CopyOnWriteArrayList<>();
  private final JobStarter starter = new JobStarter(session);
  private final UnwantedJobs unwanted = new UnwantedJobs(session);
  private final List<Runner> runners =
      List.of(new Dataflow.BeamRunner(session.explainer()), new FlinkClusters(session));

  /** For the current session, which finds it as a service. */
  public Dispatcher() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  @Override
  public Optional<SessionError> missing(String rejection) {
    return runners.stream().flatMap(runner -> runner.missing(rejection).stream()).findFirst();
  }

  @Override
  public Pipeline create(PipelineOptions options, Function<PipelineOptions, Pipeline> beam) {
    return runner(options)
        .map(runner -> runner.create(options, beam))
        .orElseGet(() -> beam.apply(options));
  }

  /** Sends these steps whole, with what they need, unless any is out of date. */
  RemoteJob submit(List<Step> steps, String... args) {
    session.rebuilder().refuseToRepeat("A job");
    RunnerOptions settings = RunnerOptions.of(steps.get(0).pipeline().getOptions(), args);
    if (!startsJob(settings)) {
      throw new SessionError(
          "submit starts a job on " + choices("%s") + ", and these options do not.",
          "Add "
              + choices("\"--runner=%sRunner\"")
              + ". run(output) runs it here, and p.run(options) takes any runner, or writes a template.");
    }
    return sendAndFollow(session.runs().check(steps), settings).job().orElseThrow();
  }

  /** Where a job can leave files for the session to read. Throws if there is no such place. */
  String sharedDirectory(RunnerOptions settings) {
    boolean here =
        service(settings, true)
            .map(Service::isOnThisMachine)
            .orElseGet(() -> !RemoteRunners.isRemote(settings.options()));
    return settings
        .given("tempLocation")
        .or(() -> settings.given("gcpTempLocation"))
        .or(() -> Optional.of(session.workspace().root().toString()).filter(unused -> here))
        .orElseThrow(
            () ->
                new SessionError(
                    "The rows need a way back from the workers.",
                    "Give a --tempLocation that they and this session can both reach."));
  }

  /**
   * Starts a job. Whatever can be refused is refused before the first upload.
   *
   * @param purpose empty, or what a look alone calls its job by
   * @param extend applies any further steps to the copy that is sent
   */
  Started send(
      Slice slice, StepGraph graph, RunnerOptions settings, String purpose, Runnable extend) {
    Optional<Service> service = service(settings, true);
    if (RemoteRunners.isRemote(settings.options())) {
      pack(slice, settings, service);
    }
    Supplier<PipelineResult> run = () -> run(slice, settings, extend);
    if (service.isEmpty() || !startsJob(settings)) {
      return new Started(run.get(), Optional.empty());
    }

    Started started = starter.start(service.get(), slice.steps(), purpose, settings, graph, run);
    started.job().ifPresent(jobs::add);
    return started;
  }

  /** Ends a job that nobody will read the rows of, and then removes its files. */
  void abandon(RemoteJob job, IORunnable removeFiles) {
    unwanted.end(job, removeFiles);
  }

  /** The same for a look's job whose start was not confirmed, if it did start. */
  void abandon(String purpose, RunnerOptions settings, IORunnable removeFiles) {
    starter
        .forget(purpose)
        .ifPresent(name -> unwanted.end(service(settings, false).orElseThrow(), name, removeFiles));
  }

  @Override
  public PipelineResult run(Slice slice, PipelineOptions options) {
    RunnerOptions settings = RunnerOptions.of(options);
    Supplier<Started> send = () -> sendAndFollow(slice, settings);
    return runner(options)
        .map(runner -> runner.run(settings, send))
        .orElseGet(() -> send.get().result());
  }

  @Override
  public @Nullable State await(PipelineResult result, Supplier<@Nullable State> beam) {
    Optional<RemoteJob> sent = jobs.stream().filter(job -> job.isOf(result)).findFirst();
    return sent.isPresent() ? sent.get().waiting(beam) : beam.get();
  }

  <R extends Runner> R runner(Class<R> type) {
    return runners.stream().filter(type::isInstance).map(type::cast).findAny().orElseThrow();
  }

  /** The current session's. */
  static Dispatcher current() {
    return (Dispatcher) Session.current().pipelineRuns().remote();
  }

  /** This session's jobs as they stand now, oldest first. */
  JobList jobs() {
    for (RemoteJob job : jobs) {
      try {
        job.refresh();
      } catch (IOException silent) {
        session.notice(
            job.service().name() + " does not answer, so " + job.name() + " is as last seen.");
      }
    }
    return new JobList(jobs);
  }

  /** The jobs that a service has, whoever sent them. */
  JobList jobs(RunnerOptions settings) {
    Service service = service(settings, false).orElse(null);
    if (service == null) {
      throw new SessionError(
          settings.options().getRunner().getSimpleName() + " keeps no jobs.",
          "Give " + choices("--runner=%sRunner") + ".");
    }
    try {
      return new JobList(
          service.list(null).stream()
              .map(status -> new RemoteJob(service, status, null, session))
              .toList());
    } catch (IOException e) {
      throw session.explainer().wrap("Could not list the jobs on " + service.name() + ".", e, "");
    }
  }

  /** Ends any local cluster, and names the jobs that go on without the session. */
  @Override
  public void close() {

    List<RemoteJob> left = List.copyOf(jobs);
    jobs.clear();
    runners.forEach(Runner::close);
    Predicate<RemoteJob> outlasts =
        job -> runners.stream().noneMatch(runner -> runner.owns(job.service()));
    List<RemoteJob> stopping = unwanted.settle(outlasts);
    for (RemoteJob job : left) {
      if (outlasts.test(job) && !stopping.contains(job) && mayBeRunning(job)) {
        session.screen().farewell(job.stillRunning() + job.service().stopCommand(job.id()));
      }
    }
  }

  /** Empty for one that we cannot follow. */
  private Optional<Runner> runner(PipelineOptions options) {
    String named = options.getRunner().getName();
    return runners.stream().filter(runner -> runner.beamClass().equals(named)).findAny();
  }

  private Optional<Service> service(RunnerOptions settings, boolean toSubmit) {
    return runner(settings.options()).map(runner -> runner.connect(settings, toSubmit));
  }

  private boolean startsJob(RunnerOptions settings) {
    return runner(settings.options()).filter(runner -> runner.startsJob(settings)).isPresent();
  }

  /** Each runner's short name, such as Flink, in a form for a message. */
  private String choices(String form) {
    return runners.stream()
        .map(runner -> form.replace("%s", runner.beamClass().replaceAll(".*\\.|Runner$", "")))
        .collect(Collectors.joining(" or "));
  }

  private Started sendAndFollow(Slice slice, RunnerOptions settings) {
    Started started = send(slice, Graphs.of(slice, 0), settings, "", () -> {});
    started.job().ifPresent(RemoteJob::follow);
    return started;
  }

  /** Leaving must not wait on the network for long. */
  private static boolean mayBeRunning(RemoteJob job) {
    return CompletableFuture.supplyAsync(() -> !Uncheck.get(job::refresh).state().isTerminal())
        .completeOnTimeout(true, 3, TimeUnit.SECONDS)
        .exceptionally(silent -> job.service().isAlwaysUp())
        .join();
  }

  private void pack(Slice slice, RunnerOptions settings, Optional<Service> service) {
    FileStagingOptions staging = settings.options().as(FileStagingOptions.class);
    List<Object> values = new ArrayList<>();
    for (Object value : settings.given().values()) {
      Class<?> type =
          value instanceof Class<?> named ? named : value == null ? Void.class : value.getClass();
      if (UserCode.is(type)) {
        values.add(type);
      }
    }
    try {
      boolean ownJvms = service.filter(Service::hasJvmsForEachJob).isPresent();
      ShippedClasses classes = new ShippedClasses(session.holders(), slice, values, ownJvms);
      StagedFiles staged = new StagedFiles(classes, session.classPath());
      List<Path> kit = staged.fromKit();
      if (service.isPresent()) {
        service.get().check(slice, staged);
        kit = service.get().arrange(kit, session.workspace().root());
      }
      staging.setFilesToStage(staged.write(kit, staging.getFilesToStage()));
      String sent =
          line("code", classes.declarations())
              + line("jars", staged.addedJars())
              + line("variables", classes.variables())
              + line("settings", classes.settings());
      if (!sent.isEmpty()) {
        session.notice("Sending from this session:" + sent);
      }
    } catch (IOException e) {
      throw session.explainer().wrap("Nothing was sent.", e, "");
    }
  }

  private static String line(String kind, List<String> names) {
    return names.isEmpty() ? "" : "\n  " + kind + ": " + String.join(", ", names);
  }

  private static PipelineResult run(Slice slice, RunnerOptions settings, Runnable extend) {
    Pipeline pipeline = slice.pipeline();
    try (Hierarchy.Undo unused = new Hierarchy(pipeline).swap(settings.options())) {
      return slice.open(
          true,
          () -> {
            FileSystems.setDefaultPipelineOptions(settings.options());
            extend.run();
            return pipeline.run();
          });
    }
  }
}
