package dev.beamlab.remote;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.bridge.KafkaReads;
import dev.beamlab.session.Session;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.runs.GatheredElements;
import dev.beamlab.session.runs.Graphs;
import dev.beamlab.session.runs.Looks;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Layout;
import dev.beamlab.views.StepGraph;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.beam.sdk.PipelineResult.State;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;

/** Looks that run on the runner which their arguments name, and bring the rows back. */
record RemoteLooks(Session session, Dispatcher dispatcher) {

  <T> void show(PCollection<T> collection, int rows, String... args) {
    List<WindowedValue<T>> some = new ArrayList<>();
    look(collection, OptionalLong.of(rows + 1L), args, some::add);
    List<WindowedValue<T>> shown = some.subList(0, Math.min(rows, some.size()));
    session.display(new Layout(collection.getCoder()).preview(shown, some.size() > rows));
  }

  <T> List<T> gather(String verb, PCollection<T> collection, OptionalLong most, String... args) {
    GatheredElements<T> all = new GatheredElements<>(verb);
    return all.during(() -> look(collection, most, args, all.part(0)));
  }

  private <T> void look(
      PCollection<T> collection,
      OptionalLong most,
      String[] args,
      Consumer<WindowedValue<T>> reader) {
    if (Arrays.stream(args).noneMatch(arg -> arg.startsWith("--runner="))) {
      // The pipeline's own options may name Dataflow, and a look must not cost money unasked.
      throw new SessionError(
          "A look runs elsewhere only if its own arguments name the runner.",
          "Add one, as in \"--runner=FlinkRunner\", or give no arguments to run here.");
    } else if (Looks.isStream(collection)) {
      throw new SessionError(
          "A remote look needs a collection that ends, and this one is a stream.",
          "Look at it here, with no arguments, or submit a windowed write.");
    }
    session.rebuilder().refuseToRepeat("A job");
    session.runs().check(collection);
    RunnerOptions settings = RunnerOptions.of(collection.getPipeline().getOptions(), args);
    RowFiles<T> files = new RowFiles<>(collection, dispatcher.sharedDirectory(settings));
    Slice slice = session.runs().forLook(collection, Slice.Shortcuts.NONE);
    for (Step step : slice.steps()) {
      if (Hierarchy.flatten(step.node()).stream()
          .anyMatch(node -> KafkaReads.hasGroup(Objects.requireNonNull(node.getTransform())))) {
        throw new SessionError(
            "Nothing was sent: on a cluster, step " + step + " could move its Kafka group on.",
            "Look at it here, with no arguments, or read with no group.id.");
      }
    }
    StepGraph graph = Graphs.of(Slice.of(collection, Slice.Shortcuts.NONE), 0);
    Dispatcher.Started started = null;
    try {
      started =
          dispatcher.send(slice, graph, settings, files.directory(), () -> files.attach(most));
      State state = await(started);
      if (state != State.DONE) {
        throw new SessionError("The job ended " + state + ", so there are no rows to show.", "");
      }
      files.read(reader);
    } catch (IOException e) {
      throw session.explainer().wrap("Could not bring the rows back.", e, "");
    } finally {
      // Stock jshell stops a snippet by throwing from wherever it is.
      if (started == null) {
        dispatcher.abandon(files.directory(), settings, files::delete);
      } else {
        leaveNothing(started, files);
      }
    }
  }

  private State await(Dispatcher.Started started) {
    RemoteJob job = started.job().orElse(null);
    if (job == null) {
      return started.result().waitUntilFinish();
    }
    session.notice("Running the job " + job.name() + ": " + job.link());
    return job.awaitQuietly();
  }

  /** Nobody would read the rows of an interrupted look, so its job is not left running. */
  private void leaveNothing(Dispatcher.Started started, RowFiles<?> files) {
    RemoteJob running =
        started.job().filter(job -> !job.lastSeen().state().isTerminal()).orElse(null);
    if (running != null) {
      session.notice("Cancelling the job " + running.name() + ". jobs() shows how it stands.");
      dispatcher.abandon(running, files::delete);
      return;
    }
    boolean interrupted = Thread.interrupted();
    try {
      files.delete();
    } catch (IOException e) {
      session.notice("Could not remove the look's files: " + e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
