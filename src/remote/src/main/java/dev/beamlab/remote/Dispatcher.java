package dev.beamlab.remote;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.Holders;
import dev.beamlab.remote.shipping.ShippedClasses;
import dev.beamlab.remote.shipping.StagedFiles;
import dev.beamlab.session.Session;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.host.Workspace;
import dev.beamlab.session.runs.RemoteRunners;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.views.StepGraph;
import dev.beamlab.views.text.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.options.FileStagingOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** Sends slices to remote runners with what they need of the session, and remembers the jobs. */
public final class Dispatcher implements RemoteRunners {
  private static final String DATAFLOW = "DataflowRunner";
  private static final String FLINK = "FlinkRunner";
  private static final String MASTER = "flinkMaster";
  private static final int LOCAL_TASK_MANAGERS = 2;

  /** What Beam's runner returned, and the handle, unless it is of a kind that we cannot follow. */
  public record Started(PipelineResult result, Optional<RemoteJob> job) {}

  private final Holders holders;
  private final Workspace workspace;
  private final Screen screen;
  private final Explainer explainer;
  private final List<RemoteJob> jobs = new CopyOnWriteArrayList<>();
  private final JobStarter starter;
  private volatile @Nullable LocalFlink cluster;

  /** For the current session, which finds it as a service. */
  public Dispatcher() {
    Session session = Session.current();
    holders = session.holders();
    workspace = session.workspace();
    screen = session.screen();
    explainer = session.explainer();
    starter = new JobStarter(screen, explainer);
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Whether a job sent with these settings gets a handle. */
  public static boolean canFollow(RunnerOptions settings) {
    return settings.runner().equals(FLINK)
        || (settings.runner().equals(DATAFLOW) && settings.given("templateLocation").isEmpty());
  }

  /** Beam has the runner check, and write in, the options of a new pipeline. It gets a copy. */
  @Override
  public Pipeline create(PipelineOptions options, Function<PipelineOptions, Pipeline> beam) {
    RunnerOptions settings = RunnerOptions.of(options);
    if (!settings.runner().equals(DATAFLOW)) {
      return beam.apply(options);
    }
    Dataflow.defaults(settings, options);
    Dataflow unusedCheck = new Dataflow(settings, true);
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

  /** Fills in the settings, and throws if any is missing; empty for a runner we cannot follow. */
  Optional<Service> service(RunnerOptions settings, boolean toSubmit) {
    if (settings.runner().equals(DATAFLOW)) {
      return Optional.of(new Dataflow(settings, toSubmit));
    } else if (!settings.runner().equals(FLINK)) {
      return Optional.empty();
    }
    // Flink's embedded cluster would not find the session's classes.
    String master =
        settings
            .given(MASTER)
            .filter(name -> !name.startsWith("["))
            .orElseGet(() -> localFlink().master());
    settings.set(MASTER, master);
    return Optional.of(new Flink(master, settings.options().getTempLocation()));
  }

  /** Where a job can leave files for the session to read, if the settings give any such place. */
  public Optional<String> sharedDirectory(RunnerOptions settings) {
    Optional<Service> service = service(settings, true);
    boolean here =
        service.isEmpty()
            ? !RemoteRunners.isRemote(settings.options())
            : settings
                .given(MASTER)
                .filter(name -> name.matches("(https?://)?(localhost|127\\.0\\.0\\.1)(:.*)?"))
                .isPresent();
    return settings
        .given("tempLocation")
        .or(() -> settings.given("gcpTempLocation"))
        .or(() -> Optional.of(workspace.root().toString()).filter(unused -> here));
  }

  /**
   * Starts a job. Whatever can be refused is refused before the first upload.
   *
   * @param extend applies any further steps to the copy that is sent
   */
  public Started send(Slice slice, RunnerOptions settings, StepGraph graph, Runnable extend) {
    Optional<Service> service = service(settings, true);
    if (RemoteRunners.isRemote(settings.options())) {
      pack(slice, settings, service);
    }
    Supplier<PipelineResult> run = () -> run(slice, settings, extend);
    if (service.isEmpty() || !canFollow(settings)) {
      return new Started(run.get(), Optional.empty());
    }
    if (settings.runner().equals(FLINK)) {
      settings.set("attachedMode", false);
    }
    Started started = starter.start(service.get(), slice.steps(), settings, graph, run);
    started.job().ifPresent(jobs::add);
    return started;
  }

  @Override
  public PipelineResult run(Slice slice, PipelineOptions options) {
    return submissions().run(slice, options);
  }

  @Override
  public PipelineResult.@Nullable State await(
      PipelineResult result, Supplier<PipelineResult.@Nullable State> beam) {
    Supplier<Optional<PipelineResult.State>> wait = () -> Optional.ofNullable(beam.get());
    return jobs.stream()
        .filter(job -> job.isOf(result))
        .findFirst()
        .map(sent -> sent.waiting(wait))
        .orElseGet(wait)
        .orElse(null);
  }

  Submissions submissions() {
    return new Submissions(holders, explainer, this);
  }

  /** The current session's. */
  static Dispatcher current() {
    return (Dispatcher) Session.current().remote();
  }

  /** This session's jobs as they stand now, oldest first. */
  public JobList jobs() {
    for (RemoteJob job : jobs) {
      try {
        job.refresh();
      } catch (SessionError silent) {
        screen.notice(
            job.service().name() + " does not answer, so " + job.name() + " is as last seen.");
      }
    }
    return new JobList(jobs);
  }

  /** The jobs that a service has, whoever sent them. */
  public JobList jobs(RunnerOptions settings) {
    Service service =
        service(settings, false)
            .orElseThrow(
                () ->
                    new SessionError(
                        settings.runner() + " keeps no jobs.",
                        "Give --runner=DataflowRunner or --runner=FlinkRunner."));
    try {
      return new JobList(
          service.list(null).stream()
              .map(status -> new RemoteJob(service, status, null, screen, explainer))
              .toList());
    } catch (IOException e) {
      throw explainer.wrap("Could not list the jobs on " + service.name() + ".", e, "");
    }
  }

  /** The session's cluster, started if there is none. */
  public synchronized LocalFlink localFlink() {
    if (cluster == null || !cluster.isOpen()) {
      try {
        cluster = LocalFlink.start(workspace.jars(), LOCAL_TASK_MANAGERS, 0, screen::notice);
      } catch (IOException e) {
        throw explainer.wrap("The Flink cluster did not start.", e, "");
      }
      screen.notice(
          "Started a "
              + cluster
              + ", with "
              + Text.count(LOCAL_TASK_MANAGERS, "task manager")
              + ". It ends with the session.");
    }
    return cluster;
  }

  /** Ends the local cluster, and names the jobs that go on without the session. */
  @Override
  public void close() {
    LocalFlink own = cluster;
    List<RemoteJob> left = List.copyOf(jobs);
    jobs.clear();
    if (own != null) {
      own.close();
    }
    for (RemoteJob job : left) {
      boolean endsHere = own != null && job.service().name().endsWith(" " + own.master());
      if (!endsHere && mayBeRunning(job)) {
        screen.farewell(job.stillRunning() + job.service().stopCommand(job.id()));
      }
    }
  }

  /** Leaving must not wait on the network for long. */
  private static boolean mayBeRunning(RemoteJob job) {
    return CompletableFuture.supplyAsync(() -> !job.getState().isTerminal())
        .completeOnTimeout(true, 3, TimeUnit.SECONDS)
        .exceptionally(silent -> job.service() instanceof Dataflow)
        .join();
  }

  private void pack(Slice slice, RunnerOptions settings, Optional<Service> service) {
    FileStagingOptions staging = settings.options().as(FileStagingOptions.class);
    List<Object> values = new ArrayList<>();
    for (Object value : settings.given().values()) {
      Class<?> type =
          value instanceof Class<?> named ? named : value == null ? Void.class : value.getClass();
      if (Holders.isSession(type.getName())) {
        values.add(type);
      }
    }
    ShippedClasses classes = new ShippedClasses(holders, slice, values);
    try {
      StagedFiles staged = new StagedFiles(classes, holders, workspace);
      List<Path> kit = staged.fromKit();
      if (service.isPresent()) {
        service.get().check(slice, staged);
        kit = service.get().arrange(kit, workspace.root());
      }
      staging.setFilesToStage(staged.write(kit, staging.getFilesToStage()));
      String sent =
          line("code", classes.declarations())
              + line("jars", staged.addedJars())
              + line("variables", classes.variables());
      if (!sent.isEmpty()) {
        screen.notice("Sending from this session:" + sent);
      }
    } catch (IOException e) {
      throw explainer.wrap("Nothing was sent.", e, "");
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
