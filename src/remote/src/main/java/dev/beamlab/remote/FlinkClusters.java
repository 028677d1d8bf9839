package dev.beamlab.remote;

import dev.beamlab.session.Session;
import dev.beamlab.session.errors.SessionError;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.beam.sdk.PipelineResult;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Beam's FlinkRunner: on the session's own cluster, unless the settings name another. */
final class FlinkClusters implements Runner {
  private static final Pattern MISSING =
      Pattern.compile("(?i)unknown 'runner' specified '[\\w.]*flink|property named 'flinkMaster'");
  private static final int TASK_MANAGERS = 2;

  private final Session session;
  private volatile @Nullable LocalFlink cluster;

  FlinkClusters(Session session) {
    this.session = session;
  }

  @Override
  public String beamClass() {
    return "org.apache.beam.runners.flink.FlinkRunner";
  }

  @Override
  public Service connect(RunnerOptions settings, boolean toSubmit) {
    // Flink's embedded cluster would not find the session's classes.
    String master =
        settings
            .given("flinkMaster")
            .filter(name -> !name.startsWith("["))
            .orElseGet(() -> cluster().master());
    settings.set("flinkMaster", master);
    settings.set("attachedMode", false);
    String savepoints = settings.options().getTempLocation();
    Flink open = new Flink(master, savepoints, ClusterKeys.NONE);
    Flink keyed =
        open.isOnThisMachine()
            ? ClusterKeys.of(open.address().getPort())
                .map(keys -> new Flink(master, savepoints, keys))
                .filter(Flink::answers)
                .orElse(null)
            : null;
    if (keyed == null) {
      return open;
    } else if (toSubmit) {
      Optional<String> own =
          settings
              .given("flinkConfDir")
              .or(() -> Optional.ofNullable(System.getenv("FLINK_CONF_DIR")));
      settings.set(
          "flinkConfDir",
          Uncheck.get(() -> keyed.keys().addTo(own, session.workspace().root())).toString());
    }
    return keyed;
  }

  /** Beam's runner waits, unless it is told not to. */
  @Override
  public PipelineResult run(RunnerOptions settings, Supplier<Dispatcher.Started> send) {
    boolean attached = !settings.given("attachedMode").equals(Optional.of("false"));
    RemoteJob job = send.get().job().orElseThrow();
    if (attached) {
      job.waitUntilFinish();
    }
    return job;
  }

  @Override
  public Optional<SessionError> missing(String rejection) {
    return MISSING.matcher(rejection).find() ? Optional.of(Flink.notInSession()) : Optional.empty();
  }

  @Override
  public boolean owns(Service service) {
    LocalFlink own = cluster;
    return own != null
        && service instanceof Flink flink
        && flink.address().getAuthority().equals(own.master());
  }

  @Override
  public void close() {
    Optional.ofNullable(cluster).ifPresent(LocalFlink::close);
  }

  /** The session's cluster, started if there is none. */
  synchronized LocalFlink cluster() {
    if (cluster == null || !cluster.isOpen()) {
      try {
        cluster = LocalFlink.start(session.workspace(), TASK_MANAGERS, 0, session::notice);
      } catch (IOException e) {
        throw session.explainer().wrap("The Flink cluster did not start.", e, "");
      }
      String size = " with " + TASK_MANAGERS + " task managers";
      session.notice("Started a " + cluster + size + ". It ends with the session.");
    }
    return cluster;
  }
}
