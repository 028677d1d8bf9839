package dev.beamlab.session.runs;

import dev.beamlab.code.Holders;
import dev.beamlab.engine.FusedResult;
import dev.beamlab.engine.Tap;
import dev.beamlab.session.cache.Caches;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.session.streams.Recording;
import dev.beamlab.views.Layout;
import dev.beamlab.views.View;
import dev.beamlab.views.Watch;
import dev.beamlab.views.text.Text;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.beam.sdk.PipelineResult.State;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;

/** The ways to look at a stream, each for a limited time. None acknowledges a message. */
public record Watches(Runs runs, Holders holders, Screen screen, Caches caches) {
  private static final Duration USUAL_LIMIT = Duration.ofSeconds(10);
  private static final int LATEST_ROWS = 20;

  /** The last elements to have come, and how many came in all. */
  private static final class Arrivals<T> {
    private final Deque<WindowedValue<T>> kept = new ArrayDeque<>();
    private final long room;
    private long count;

    Arrivals(long room) {
      this.room = room;
    }

    synchronized void add(WindowedValue<T> element) {
      kept.add(element);
      if (++count > room) {
        kept.remove();
      }
    }

    synchronized long count() {
      return count;
    }

    synchronized List<WindowedValue<T>> last(long most) {
      return kept.stream().skip(Math.max(0, kept.size() - most)).toList();
    }
  }

  /**
   * Whether the collection ends by itself: it is bounded, or its streams are scripted or recorded.
   */
  boolean ends(PCollection<?> collection) {
    return Slice.of(collection, caches).collections().stream()
        .filter(Looks::isStream)
        .map(stream -> Step.Producer.of(stream).orElseThrow().node())
        .allMatch(
            node ->
                node.getTransform() instanceof TestStream
                    || node.getInputs().values().stream().anyMatch(Looks::isStream));
  }

  /** How long to look when the user does not say. */
  public Duration usualLimit(PCollection<?> collection) {
    return ends(collection) ? Runs.NO_LIMIT : USUAL_LIMIT;
  }

  /** Shows elements as they come: the first {@code rows}, or with no such limit, the latest. */
  public <T> void show(PCollection<T> collection, OptionalInt rows, Duration limit) {
    runs.check(collection);
    // One more than is shown tells whether there are more, if it comes at once.
    long wanted = rows.isPresent() ? rows.getAsInt() + 1L : Long.MAX_VALUE;
    Arrivals<T> arrivals = new Arrivals<>(rows.isPresent() ? wanted : LATEST_ROWS);
    boolean ends = ends(collection);
    Watcher watcher = new Watcher(runs, collection, limit);
    watcher.draw(
        screen,
        () -> collection.apply("Look", Tap.first(wanted, arrivals::add)),
        () -> !ends && arrivals.count() >= wanted - 1,
        result -> table(collection, arrivals, wanted - 1, watcher, result));
  }

  /** The first elements to come, at most {@code count}. */
  public <T> List<T> take(String verb, PCollection<T> collection, long count, Duration limit) {
    runs.check(collection);
    GatheredElements<T> gathering = new GatheredElements<>(verb);
    Arrivals<T> arrivals = new Arrivals<>(0);
    Consumer<WindowedValue<T>> sink = gathering.part(0).andThen(arrivals::add);
    BooleanSupplier empty = () -> count > 0 && arrivals.count() == 0;
    return gathering.during(() -> feed(collection, Tap.first(count, sink), limit, empty));
  }

  /** Feeds a checked collection to a tap, and then says what the user should know of the run. */
  <T> void feed(PCollection<T> collection, Tap<T> tap, Duration limit, BooleanSupplier empty) {
    Watcher watcher = new Watcher(runs, collection, limit);
    FusedResult result = watcher.run(() -> collection.apply("Look", tap), unused -> false);
    if (watcher.timedOut(result)) {
      screen.notice(watcher.stopped());
    }
    watcher.notes(result, empty.getAsBoolean()).forEach(screen::notice);
  }

  /** Draws a timeline as it grows, and returns the last drawing. */
  public View timeline(PCollection<?> collection, Duration limit) {
    runs.check(collection);
    return new Timelines(collection, Slice.of(collection, caches))
        .draw(new Watcher(runs, collection, limit), screen);
  }

  /** Records a stream. Later runs replay it, until something that it came from changes. */
  public <T> void record(PCollection<T> collection, Duration limit) {
    runs.check(collection);
    String name = holders.nameOf(collection).orElse("step " + Runs.stepOf(collection));
    if (!Looks.isStream(collection)) {
      throw new SessionError(
          "Only a stream is recorded for a time, and this collection is bounded.",
          "Use cache(pc) to keep all of it.");
    } else if (!(collection.getWindowingStrategy().getWindowFn() instanceof GlobalWindows)) {
      throw new SessionError(
          "A recording holds a stream's own events, and this stream has already been windowed.",
          "Record the collection before Window.into; the windows are then made on each replay.");
    }
    // Otherwise the new recording would be one of the old.
    caches.remove(collection);
    Recording<T> recording = new Recording<>(collection.getCoder());
    Tap<T> tap =
        Tap.<T>first(Recording.MOST_ELEMENTS, recording::add).withTimeObserver(recording::time);
    caches.keep(
        collection,
        name,
        recording,
        // Files that arrive later do not make a recording untrue.
        unusedFiles -> {
          Watcher watcher = new Watcher(runs, collection, limit);
          FusedResult result = watcher.run(() -> collection.apply("Look", tap), unused -> false);
          watcher.notes(result, recording.elements() == 0).forEach(screen::notice);
        });
    screen.notice(
        String.format(
            "Recorded %s of %s%s. Looks replay them until uncache.",
            Text.count(recording.elements(), "element"),
            name,
            recording.isFull() ? ", which is all that a recording holds" : ""));
  }

  private static <T> View table(
      PCollection<T> collection,
      Arrivals<T> arrivals,
      long rows,
      Watcher watcher,
      FusedResult result) {
    boolean running = !result.getState().isTerminal();
    List<WindowedValue<T>> shown = arrivals.last(running ? LATEST_ROWS : Long.MAX_VALUE);
    long count = arrivals.count();
    Layout layout = new Layout(collection.getCoder());
    if (!running && count > rows) {
      return layout.preview(shown.subList(0, (int) rows), true);
    }
    String size =
        (shown.size() < count ? "Last " + shown.size() + " of " : "") + Text.count(count, "row");
    List<String> notes = new ArrayList<>(List.of(running ? size + " so far" : size));
    if (watcher.timedOut(result)) {
      notes.add(watcher.stopped());
    } else if (result.getState() == State.CANCELLED) {
      notes.set(0, "First " + size + "; the stream goes on.");
    }
    notes.addAll(watcher.notes(result, count == 0 && rows > 0));
    return new Watch(layout.preview(shown, false), notes);
  }
}
