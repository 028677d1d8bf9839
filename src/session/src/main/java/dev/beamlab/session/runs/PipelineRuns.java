package dev.beamlab.session.runs;

import dev.beamlab.engine.FusedFailure;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.errors.Explanation;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.rebuild.Rebuilder;
import dev.beamlab.session.steps.History;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineResult.State;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Plain {@code p.run()}: Beam's own runner, given a copy of the steps that are up to date. */
public final class PipelineRuns {

  private final Screen screen;
  private final Explainer explainer;
  private final WrittenFiles written;
  private final Rebuilder rebuilder;
  private @Nullable RemoteRunners remote;

  /** DirectRunner's exceptions do not say where they came from, so that is kept by root cause. */
  private final Map<Throwable, Explainer.Site> sites =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** Jobs that were still going when {@code run} returned. */
  private final Map<PipelineResult, List<Step>> running =
      Collections.synchronizedMap(new WeakHashMap<>());

  public PipelineRuns(
      Screen screen, Explainer explainer, WrittenFiles written, Rebuilder rebuilder) {
    this.rebuilder = rebuilder;
    this.screen = screen;
    this.explainer = explainer;
    this.written = written;
  }

  /** Made on demand, so that a session which sends nothing never loads it. */
  public synchronized RemoteRunners remote() {
    if (remote == null) {
      remote =
          ServiceLoader.load(RemoteRunners.class, getClass().getClassLoader())
              .findFirst()
              .orElseThrow();
    }
    return remote;
  }

  public void close() {
    if (remote != null) {
      remote.close();
    }
  }

  public PipelineResult run(
      Pipeline pipeline, PipelineOptions options, Supplier<PipelineResult> beam) {
    History history = History.of(pipeline);
    if (!history.isBetweenSteps()) {
      return beam.get();
    }
    rebuilder.refuseToRepeat("A run");
    rebuilder.update(pipeline);
    Slice slice = Slice.of(history, runnable(history), Slice.Shortcuts.NONE);
    if (RemoteRunners.isRemote(options)) {
      return remote().run(slice, options);
    }
    PipelineResult job = reported(slice.steps(), () -> slice.open(true, beam));
    running.put(job, slice.steps());
    return job;
  }

  /** Waits for a DirectRunner job, and cancels it if the wait is interrupted. */
  public @Nullable State await(PipelineResult job, Supplier<@Nullable State> beam) {
    List<Step> steps = running.get(job);
    boolean ended = false;
    try {
      State state = steps == null ? beam.get() : reported(steps, beam);
      ended = true;
      return state;
    } catch (Pipeline.PipelineExecutionException failed) {
      ended = !Thread.currentThread().isInterrupted();
      throw failed;
    } finally {
      if (!ended) {
        cancel(job, () -> screen.notice("Cancelled the run."));
      }
    }
  }

  /** Notes where a DirectRunner step failed. */
  public void failed(String step, @Nullable Object element, Throwable failure) {
    sites.putIfAbsent(
        ExceptionUtils.getRootCause(failure), new Explainer.Site(step, true, element));
  }

  /** Cancels a job that has not ended, and then runs {@code cancelled}. */
  public static void cancel(PipelineResult job, Runnable cancelled) {
    // Cancelling waits for the workers, which an interrupted thread cannot do.
    boolean interrupted = Thread.interrupted();
    try {
      if (!job.getState().isTerminal()) {
        job.cancel();
        cancelled.run();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private <T> T reported(List<Step> steps, Supplier<T> work) {
    try {
      return work.get();
    } catch (SessionError explained) {
      throw explained;
    } catch (RuntimeException e) {
      if (e instanceof Pipeline.PipelineExecutionException
          || ExceptionUtils.indexOfType(e, NotSerializableException.class) >= 0
          || ExceptionUtils.indexOfType(e, FileNotFoundException.class) >= 0) {
        Optional<Explainer.Site> site =
            Optional.ofNullable(sites.remove(ExceptionUtils.getRootCause(e)));
        if (e instanceof FusedFailure fused) {
          site = Optional.of(Runs.site(fused.failure()));
        }
        throw explainer.runFailed(steps, site, e, true);
      }
      throw e;
    } finally {
      written.report(screen);
    }
  }

  /** Refuses unless all is up to date. Only a step that has no coder and no effect is left out. */
  private List<Step> runnable(History history) {
    rebuilder.require(history.steps());
    List<Step> steps = history.steps();
    Readiness readiness = new Readiness(Slice.of(history, steps, Slice.Shortcuts.NONE), explainer);
    readiness.requireCurrent();
    List<Step> runnable = new ArrayList<>();
    List<String> notices = new ArrayList<>();
    Map<String, Step> places = new HashMap<>();
    for (Step step : steps) {
      Optional<Explanation> noCoder = readiness.missingCoder(step);
      if (noCoder.isEmpty()) {
        runnable.add(step);
      } else if (step.isWrite()) {
        throw new SessionError(noCoder.get());
      } else {
        notices.add("Left out step " + step + ". " + noCoder.get().render(List.of()));
      }
      step.destination()
          .filter(place -> !step.writesByWindow())
          .map(place -> places.put(place, step))
          .ifPresent(other -> notices.add(other + " and " + step + " write to the same files."));
    }
    notices.forEach(screen::notice);
    return runnable;
  }
}
