package dev.beamlab.session.remote;

import dev.beamlab.session.code.Holders;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.host.Workspace;
import dev.beamlab.session.overlay.Hierarchy;
import dev.beamlab.session.shipping.Cargo;
import dev.beamlab.session.shipping.Luggage;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.text.Text;
import dev.beamlab.session.view.StepGraph;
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
public final class Dispatcher implements AutoCloseable {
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
  private final Starter starter;
  private volatile @Nullable LocalFlink cluster;

  public Dispatcher(Holders holders, Workspace workspace, Screen screen, Explainer explainer) {
    this.holders = holders;
    this.workspace = workspace;
    this.screen = screen;
    this.explainer = explainer;
    starter = new Starter(screen, explainer);
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Whether the runner's workers are other processes. */
  public static boolean isRemote(PipelineOptions options) {
    String runner = options.getRunner().getName();
    return runner.startsWith("org.apache.beam.runners.") && !runner.contains(".direct.");
  }

  /** Whether a job sent with these settings gets a handle. */
  public static boolean canFollow(Settings settings) {
    return settings.runner().equals(FLINK)
        || (settings.runner().equals(DATAFLOW) && settings.given("templateLocation").isEmpty());
  }

  /** Beam has the runner check, and write in, the options of a new pipeline. It gets a copy. */
  public Pipeline create(PipelineOptions options, Function<PipelineOptions, Pipeline> beam) {
    Settings settings = Settings.of(options);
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
  Optional<Service> service(Settings settings, boolean toSubmit) {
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
  public Optional<String> sharedDirectory(Settings settings) {
    Optional<Service> service = service(settings, true);
    boolean here =
        service.isEmpty()
            ? !isRemote(settings.options())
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
  public Started send(Slice slice, Settings settings, StepGraph graph, Runnable extend) {
    Optional<Service> service = service(settings, true);
    if (isRemote(settings.options())) {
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

  /** The job for which Beam's own runner returned this. */
  public Optional<RemoteJob> jobOf(PipelineResult result) {
    return jobs.stream().filter(job -> job.isOf(result)).findFirst();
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
  public JobList jobs(Settings settings) {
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

  private void pack(Slice slice, Settings settings, Optional<Service> service) {
    FileStagingOptions staging = settings.options().as(FileStagingOptions.class);
    List<Object> values = new ArrayList<>();
    for (Object value : settings.given().values()) {
      Class<?> type =
          value instanceof Class<?> named ? named : value == null ? Void.class : value.getClass();
      if (Holders.isSession(type.getName())) {
        values.add(type);
      }
    }
    Cargo cargo = new Cargo(holders, slice, values);
    try {
      Luggage luggage = new Luggage(cargo, holders, workspace);
      List<Path> kit = luggage.fromKit();
      if (service.isPresent()) {
        service.get().check(slice, luggage);
        kit = service.get().arrange(kit, workspace.root());
      }
      staging.setFilesToStage(luggage.write(kit, staging.getFilesToStage()));
      String sent =
          line("code", cargo.declarations())
              + line("jars", luggage.addedJars())
              + line("variables", cargo.variables());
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

  private static PipelineResult run(Slice slice, Settings settings, Runnable extend) {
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
