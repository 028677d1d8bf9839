package dev.beamlab.session.runs;

import dev.beamlab.views.Description;
import dev.beamlab.views.Description.Fact;
import dev.beamlab.views.Layout;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;
import org.jspecify.annotations.Nullable;

/** Describes a collection from its declaration, and from tallies kept on each worker thread. */
final class Describer<T> {
  private final PCollection<T> collection;
  private final Layout layout;
  private final Map<Thread, Worker> workers = new ConcurrentHashMap<>();

  private static final class Column {
    final ColumnStatistics tally = new ColumnStatistics();
    @Nullable Object value;
    boolean isNoted;
  }

  private final class Worker implements Consumer<WindowedValue<T>> {
    final Map<String, Column> columns = new LinkedHashMap<>();
    final List<Column> noted = new ArrayList<>();
    long elements;

    @Override
    public void accept(WindowedValue<T> element) {
      elements++;
      layout.forEachColumn(element.getValue(), this::note);
      for (Column column : noted) {
        column.tally.add(column.value);
        column.isNoted = false;
      }
      noted.clear();
    }

    /** Of two values under one name, the later counts. */
    private void note(String name, @Nullable Object value) {
      Column column = columns.computeIfAbsent(name, unused -> new Column());
      column.value = value;
      if (!column.isNoted) {
        column.isNoted = true;
        noted.add(column);
      }
    }
  }

  Describer(PCollection<T> collection) {
    this.collection = collection;
    this.layout = new Layout(collection.getCoder());
  }

  /** Order does not matter here, so all the parts on a thread share its tallies. */
  Consumer<WindowedValue<T>> part(int unused) {
    return element ->
        workers.computeIfAbsent(Thread.currentThread(), thread -> new Worker()).accept(element);
  }

  /** {@code surveyed} is false for an endless stream, whose elements were not read. */
  Description description(boolean surveyed) {
    Map<String, ColumnStatistics> columns = new LinkedHashMap<>();
    for (Worker worker : workers.values()) {
      worker.columns.forEach(
          (name, part) ->
              columns.computeIfAbsent(name, n -> new ColumnStatistics()).add(part.tally));
    }
    long elements = workers.values().stream().mapToLong(worker -> worker.elements).sum();
    List<Description.Statistics> statistics = new ArrayList<>();
    columns.forEach((name, tally) -> statistics.add(tally.statistics(name, elements)));

    List<Fact> facts =
        DeclaredFacts.facts(
            collection, surveyed ? "no: a stream" : "no: a stream, so it has no statistics");
    if (surveyed) {
      facts.add(new Fact("elements", String.format(Locale.ROOT, "%,d", elements)));
    }
    return new Description(facts, statistics);
  }
}
