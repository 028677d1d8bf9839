package dev.beamlab.remote;

import static dev.beamlab.session.Arguments.allGiven;
import static dev.beamlab.session.Arguments.atLeastZero;
import static dev.beamlab.session.Arguments.given;

import dev.beamlab.session.Arguments;
import dev.beamlab.session.Session;
import dev.beamlab.session.steps.Step;
import java.util.List;
import java.util.OptionalLong;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.POutput;

/**
 * What users type to run on Dataflow or Flink. The arguments are Beam's, as on a command line, and
 * add to the pipeline's own options.
 */
public final class RemoteVerbs {
  private RemoteVerbs() {}

  /**
   * Sends the step that gave this output, with the steps, code and variables that it needs, and
   * returns without waiting: {@code submit(written, "--runner=DataflowRunner")}.
   */
  public static RemoteJob submit(POutput output, String... args) {
    return submit(List.of(given("submit", output)), args);
  }

  /** Sends several outputs as one job. */
  public static RemoteJob submit(List<? extends POutput> outputs, String... args) {
    List<Step> steps =
        Arguments.stepsOf("submit", given("submit", outputs).toArray(POutput[]::new));

    return Dispatcher.current().submit(steps, allGiven("submit", args));
  }

  /** Lists this session's jobs or, given a runner's arguments, those that its service has. */
  public static JobList jobs(String... args) {
    Session session = Session.current();
    JobList jobs =
        allGiven("jobs", args).length == 0
            ? Dispatcher.current().jobs()
            : Dispatcher.current().jobs(RunnerOptions.of(PipelineOptionsFactory.create(), args));
    session.display(jobs.view());
    return jobs;
  }

  /** Shows some 20 elements, computed by the runner that the arguments name. */
  public static void show(PCollection<?> pc, String... args) {
    show(pc, Arguments.DEFAULT_ROWS, args);
  }

  /** Shows some {@code n} elements, computed by the runner that the arguments name. */
  public static void show(PCollection<?> pc, int n, String... args) {
    looks().show(given("show", pc), Arguments.rows(n), allGiven("show", args));
  }

  /** Returns every element, computed by the runner that the arguments name. */
  public static <T> List<T> collect(PCollection<T> pc, String... args) {
    return looks()
        .gather("collect", given("collect", pc), OptionalLong.empty(), allGiven("collect", args));
  }

  /** Returns some {@code n} elements, computed by the runner that the arguments name. */
  public static <T> List<T> take(PCollection<T> pc, int n, String... args) {
    return looks()
        .gather(
            "take",
            given("take", pc),
            OptionalLong.of(atLeastZero("take", n)),
            allGiven("take", args));
  }

  /** Starts a Flink cluster on this machine, or returns the one that is running. */
  public static LocalFlink localFlink() {
    return Dispatcher.current().runner(FlinkClusters.class).cluster();
  }

  private static RemoteLooks looks() {
    return new RemoteLooks(Session.current(), Dispatcher.current());
  }
}
