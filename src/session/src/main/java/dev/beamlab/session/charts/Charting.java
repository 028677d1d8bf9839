package dev.beamlab.session.charts;

import dev.beamlab.views.FoundColumns;
import dev.beamlab.views.Prose;
import dev.beamlab.views.Times;
import dev.beamlab.views.Values;
import dev.beamlab.views.View;
import dev.beamlab.views.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.values.WindowedValue;
import org.jspecify.annotations.Nullable;

/**
 * Makes a chart in one pass, on the threads that run the pipeline. The first elements decide which
 * chart it is; after that each thread reduces its own.
 */
public final class Charting<T> implements Consumer<WindowedValue<T>> {
  private static final int FIRST_ELEMENTS = 200;

  private final class Work<R extends Reduction<R>> {
    final Choice choice;
    final Function<Choice, R> fresh;
    final Map<Thread, R> threads = new ConcurrentHashMap<>();
    final LongAdder drawn = new LongAdder();
    final LongAdder leftOut = new LongAdder();

    Work(Choice choice, Function<Choice, R> fresh) {
      this.choice = choice;
      this.fresh = fresh;
    }

    void add(Map<String, @Nullable Object> row) {
      R own = threads.computeIfAbsent(Thread.currentThread(), thread -> fresh.apply(choice));
      double y = choice.y() == null ? 1 : Measure.of(row.get(choice.y().name()));
      String series = choice.series() == null ? "" : Values.text(row.get(choice.series().name()));
      boolean placed = Double.isFinite(y) && own.add(row.get(choice.x().name()), y, series);
      (placed ? drawn : leftOut).increment();
    }

    View view() {
      List<String> notes = new ArrayList<>();
      if (leftOut.sum() > 0) {
        notes.add("Left out " + Text.count(leftOut.sum(), "element") + " with no finite value.");
      }
      if (refired) {
        notes.add("Some windows fired more than once, and every pane counts.");
      }
      R all = fresh.apply(choice);
      threads.values().forEach(all::add);
      return drawn.sum() == 0 ? new Prose("Nothing to chart. " + notes.get(0)) : all.chart(notes);
    }
  }

  private final Coder<T> coder;
  private final List<String> words;
  private final List<Map<String, @Nullable Object>> first = new ArrayList<>();
  private volatile @Nullable Work<?> work;
  private volatile boolean refired;

  /** The words are a kind of chart, or column names, or both, or nothing. */
  public Charting(Coder<T> coder, List<String> words) {
    this.coder = coder;
    this.words = words;
  }

  @Override
  public void accept(WindowedValue<T> element) {
    Map<String, @Nullable Object> row = FoundColumns.of(element.getValue(), coder);
    if (element.getWindows().iterator().next() instanceof IntervalWindow window) {
      row.putIfAbsent("window", window.start());
    }
    if (Times.isEventTime(element.getTimestamp().getMillis())) {
      row.putIfAbsent("timestamp", element.getTimestamp());
    }
    if (!element.getPaneInfo().isFirst()) {
      refired = true;
    }
    Work<?> chosen = work;
    if (chosen != null) {
      chosen.add(row);
    } else {
      addWhileChoosing(row);
    }
  }

  public synchronized boolean isEmpty() {
    return first.isEmpty();
  }

  /** The chart, or words that say why there is none. */
  public synchronized View view() {
    Work<?> chosen = work;
    if (isEmpty()) {
      return new Prose("Nothing to chart: there are no elements.");
    }
    return (chosen == null ? choose() : chosen).view();
  }

  private synchronized void addWhileChoosing(Map<String, @Nullable Object> row) {
    Work<?> chosen = work;
    if (chosen != null) {
      chosen.add(row);
    } else if (first.add(row) && first.size() == FIRST_ELEMENTS) {
      work = choose();
    }
  }

  private Work<?> choose() {
    Choice choice = new Chooser(first).choose(words);
    Work<?> chosen =
        switch (choice.kind()) {
          case BAR -> new Work<Categories>(choice, Categories::new);
          case HISTOGRAM -> new Work<Distribution>(choice, Distribution::new);
          case LINE, SCATTER -> new Work<Traces>(choice, Traces::new);
        };
    first.forEach(chosen::add);
    return chosen;
  }
}
