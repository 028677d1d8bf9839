package dev.beamlab.session.runs;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.Holders;
import dev.beamlab.engine.FusedResult;
import dev.beamlab.engine.FusedRunner;
import dev.beamlab.engine.Progress;
import dev.beamlab.engine.StepFailure;
import dev.beamlab.engine.Tap;
import dev.beamlab.session.cache.Caches;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.rebuild.Rebuilder;
import dev.beamlab.session.steps.History;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.session.steps.StepEffects;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** Runs slices on the fast engine: shows progress, explains failure, and cancels on interrupt. */
public final class Runs {
  /** Longer than any session lasts. */
  static final Duration NO_LIMIT = Duration.ofDays(36_500);

  static final String USE_RUN =
      "run(output) writes. To see what would be written, look at the input of the write.";

  private static final Duration QUIET_TIME = Duration.ofSeconds(1);
  private static final org.joda.time.Duration POLL = org.joda.time.Duration.millis(100);

  /** A run that ended well, or was cancelled at its time limit. */
  record Outcome(FusedResult result, List<Step> steps, Duration time) {}

  /** Asked ten times a second, with the time so far, whether to cancel a run. */
  interface Enough extends BiPredicate<FusedResult, Duration> {}

  private final Holders holders;
  private final Screen screen;
  private final Explainer explainer;
  private final Caches caches;
  private final WrittenFiles written;
  private final Rebuilder rebuilder;
  private final List<Consumer<List<String>>> readers = new CopyOnWriteArrayList<>();

  public Runs(
      Holders holders,
      Screen screen,
      Explainer explainer,
      Caches caches,
      WrittenFiles written,
      Rebuilder rebuilder) {
    this.rebuilder = rebuilder;
    this.holders = holders;
    this.screen = screen;
    this.explainer = explainer;
    this.caches = caches;
    this.written = written;
  }

  /** The engine as looks use it: messages that a look has read stay unacknowledged. */
  static FusedRunner looking() {
    return FusedRunner.create().withAcknowledgement(false);
  }

  /** Runs these steps whole, with what they need, unless any is out of date. */
  public void write(List<Step> steps) {
    if (rebuilder.isRepeating()) {
      if (!rebuilder.isRebuilding()) {
        screen.notice("Not run again: " + Step.names(steps) + ".");
      }
      return;
    }
    Slice whole = check(steps);
    Slice slice = Slice.of(History.of(steps.get(0).pipeline()), steps, this::keptForSure);
    if (!slice.replayed().isEmpty()) {
      validate(whole);
    }
    sayWhatIsReplayed(slice);
    Outcome outcome = execute(slice, () -> {}, FusedRunner.create(), after(NO_LIMIT));
    if (outcome.steps().stream().noneMatch(Step::writesFiles)) {
      screen.notice("Done.");
    }
  }

  /** Throws unless these steps, and all that they need, are as their source would make them now. */
  public Slice check(List<Step> steps) {
    return check(Slice.of(History.of(steps.get(0).pipeline()), steps, Slice.Shortcuts.NONE));
  }

  private Slice check(Slice slice) {
    rebuilder.require(slice.steps());
    Readiness readiness = new Readiness(slice, explainer);
    readiness.requireCurrent();
    readiness.requireCoders();
    return slice;
  }

  /** Passes on that file patterns are being read. */
  public void reading(List<String> patterns) {
    readers.forEach(reader -> reader.accept(patterns));
  }

  /** Tells {@code reader} of the file patterns that are read while {@code work} runs. */
  void watchingFiles(Consumer<List<String>> reader, Runnable work) {
    readers.add(reader);
    try {
      work.run();
    } finally {
      readers.remove(reader);
    }
  }

  /** Throws if a collection cannot be computed, or if its answer would not be today's. */
  public void check(PCollection<?> collection) {
    check(Slice.of(collection, Slice.Shortcuts.NONE));
  }

  /** Feeds a checked collection to a tap, for at most {@code limit}. */
  <T> Outcome look(PCollection<T> collection, Tap<T> tap, FusedRunner runner, Duration limit) {
    return look(collection, () -> collection.apply("Look", tap), runner, after(limit));
  }

  /** Runs a checked collection with the taps that {@code attach} applies, until it is enough. */
  Outcome watch(PCollection<?> collection, Runnable attach, Enough enough) {
    return look(collection, attach, looking(), enough);
  }

  /** The slice that a look runs. Throws if that would write. */
  public Slice forLook(PCollection<?> collection, Slice.Shortcuts shortcuts) {
    Slice slice = Slice.forLook(collection, shortcuts);
    StepEffects effects = slice.writes().stream().findFirst().orElse(null);
    if (effects != null) {
      throw new SessionError(
          "Nothing was run: a look never writes, and this one needs what comes out of step "
              + effects.step()
              + ", which "
              + effects.write().orElseThrow()
              + ".",
          USE_RUN);
    }
    if (!slice.skippedWrites().isEmpty()) {
      screen.notice(
          "Skipped the write in "
              + Step.names(slice.skippedWrites())
              + ", which is only waited on.");
    }
    return slice;
  }

  private Outcome look(
      PCollection<?> collection, Runnable attach, FusedRunner runner, Enough enough) {
    Slice slice = forLook(collection, caches);
    sayWhatIsReplayed(slice);
    return LookGuard.around(slice, holders, screen, () -> execute(slice, attach, runner, enough));
  }

  /** What is written must be today's answer, so a cache in doubt is passed over. */
  private Optional<PTransform<?, ?>> keptForSure(PCollection<?> collection) {
    Optional<PTransform<?, ?>> source = caches.apply(collection);
    Optional<String> doubt = caches.doubt(collection);
    doubt.ifPresent(
        why ->
            screen.notice(
                "Not writing from the cache of " + caches.nameOf(collection) + ": " + why + "."));
    return doubt.isPresent() ? Optional.empty() : source;
  }

  /** A cache hides the reads before it from a write, which must not replace their files. */
  private void validate(Slice slice) {
    try {
      slice.open(
          false,
          () -> {
            new Hierarchy(slice.pipeline()).validate();
            return slice;
          });
    } catch (RuntimeException e) {
      throw explainer.runFailed(slice.steps(), Optional.empty(), e, false);
    }
  }

  /** Neither a cache nor a recording may pass for a fresh result. */
  private void sayWhatIsReplayed(Slice slice) {
    for (PCollection<?> kept : slice.replayed()) {
      screen.notice(
          kept.isBounded() == PCollection.IsBounded.UNBOUNDED
              ? "Replaying the recording of " + caches.nameOf(kept) + "."
              : "From the cache of "
                  + caches.nameOf(kept)
                  + caches.doubt(kept).map(why -> "; " + why).orElse("")
                  + ".");
    }
  }

  private static Enough after(Duration limit) {
    return (result, time) -> time.compareTo(limit) >= 0;
  }

  private Outcome execute(Slice slice, Runnable extend, FusedRunner runner, Enough enough) {
    long start = System.nanoTime();
    Pipeline pipeline = slice.pipeline();
    FusedResult result = null;
    TopicSubscriptions subscriptions = new TopicSubscriptions(screen);
    try {
      result =
          slice.open(
              false,
              () -> {
                FileSystems.setDefaultPipelineOptions(pipeline.getOptions());
                extend.run();
                new Hierarchy(pipeline).validate();
                return runner.start(pipeline);
              });
      await(result, start, enough);
      return new Outcome(result, slice.steps(), since(start));
    } catch (SessionError explained) {
      throw explained;
    } catch (RuntimeException e) {
      Optional<StepFailure> failure = result == null ? Optional.empty() : result.failure();
      // A tap may refuse to go on, and says why itself.
      if (failure.isPresent() && failure.get().cause() instanceof SessionError refusal) {
        throw refusal;
      }
      throw explainer.runFailed(slice.steps(), failure.map(Runs::site), e, false);
    } finally {
      // Stock jshell stops a snippet by throwing from wherever it is.
      if (result != null && !result.getState().isTerminal()) {
        result.cancel();
      }
      subscriptions.close();
      written.report(screen);
    }
  }

  private void await(FusedResult result, long start, Enough enough) {
    Screen.@Nullable Meter meter = null;
    try {
      while (result.waitUntilFinish(POLL) == null && !enough.test(result, since(start))) {
        if (since(start).compareTo(QUIET_TIME) >= 0) {
          meter = meter == null ? screen.meter() : meter;
          Progress progress = result.progress();
          meter.update(since(start), progress.elementsSeen(), progress.fraction());
        }
      }
    } finally {
      if (meter != null) {
        meter.close();
      }
    }
  }

  static Step stepOf(PCollection<?> collection) {
    return Step.Producer.of(collection).orElseThrow().step();
  }

  static Explainer.Site site(StepFailure failure) {
    return new Explainer.Site(failure.step(), failure.hasElement(), failure.element());
  }

  private static Duration since(long start) {
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
