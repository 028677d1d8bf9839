package dev.beamlab.remote;

import dev.beamlab.remote.shipping.StagedFiles;
import dev.beamlab.session.steps.Slice;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineResult.State;
import org.jspecify.annotations.Nullable;

/** One place where a {@link Runner}'s jobs run, such as a cluster or a project's region. */
interface Service {
  /**
   * How a job stands.
   *
   * @param word the service's own name for the state, which may say more than Beam's
   */
  record Status(String id, String name, State state, String word, Duration elapsed) {}

  /** What the service said of a job. An error's text may hold a stack trace. */
  record Message(Instant time, boolean error, String text) {}

  /** The service will not stop the job in its present state, and may in a later one. */
  final class NotNow extends IOException {
    private static final long serialVersionUID = 1;

    NotNow(IOException answer) {
      super(answer.getMessage(), answer);
    }
  }

  /** "Dataflow", or "Flink at" its address. */
  String name();

  /** Whether its workers see this machine's files. */
  boolean isOnThisMachine();

  /** Whether no other job runs in the JVMs of a job's workers. */
  default boolean hasJvmsForEachJob() {
    return false;
  }

  /** Whether its jobs should be taken to go on when it does not answer. */
  boolean isAlwaysUp();

  /** Throws if this job could not run there. Uploads nothing. */
  void check(Slice slice, StagedFiles staged) throws IOException;

  /** What to send of the kit's jars; a new file may go in {@code scratch}. */
  List<Path> arrange(List<Path> kit, Path scratch) throws IOException;

  /** The id of the job that Beam's runner has just started. */
  String idOf(PipelineResult started);

  /** Whether a submission that ended so surely started nothing. */
  boolean isRefusal(Throwable failure);

  /** Whether a call that failed so may work if it is made again. */
  boolean mayPass(IOException failure);

  Status status(String id) throws IOException;

  /** Oldest first. */
  List<Message> messages(String id) throws IOException;

  /** The latest jobs there, whoever sent them; with a name, only those of that name. */
  List<Status> list(@Nullable String name) throws IOException;

  void cancel(String id) throws IOException;

  void drain(String id) throws IOException;

  /** The job's page in the service's console. */
  String link(String id);

  /** The command that stops the job from outside a session. */
  String stopCommand(String id);

  Duration pollInterval();
}
