package dev.beamlab.session.runs;

import dev.beamlab.library.elements.Declaration;
import dev.beamlab.library.elements.Fields;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.Description;
import dev.beamlab.views.Description.Fact;
import dev.beamlab.views.FoundColumns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;
import org.jspecify.annotations.Nullable;

/** Describes a collection from its declaration, and from tallies kept on each worker thread. */
final class Describer<T> {
  /** Maps may bring new keys without end. */
  private static final int MOST_COLUMNS = 20_000;

  private final PCollection<T> collection;
  private final Coder<T> coder;
  private final Map<Thread, Worker> workers = new ConcurrentHashMap<>();

  private final class Worker implements Fields.Visitor {
    final Map<String, ColumnStatistics> columns = new LinkedHashMap<>();
    long elements;

    void add(T element) {
      elements++;
      FoundColumns.forEach(element, coder, this);
      if (columns.size() > MOST_COLUMNS) {
        throw new SessionError(
            "describe found too many different columns.", "Map the elements to a record.");
      }
    }

    @Override
    public void visit(String name, @Nullable Object value, Declaration declared) {
      columns.computeIfAbsent(name, unused -> new ColumnStatistics()).add(value);
    }
  }

  Describer(PCollection<T> collection) {
    this.collection = collection;
    this.coder = collection.getCoder();
  }

  /** Order does not matter here, so all the parts on a thread share its tallies. */
  Consumer<WindowedValue<T>> part(int unused) {
    return element ->
        workers
            .computeIfAbsent(Thread.currentThread(), thread -> new Worker())
            .add(element.getValue());
  }

  /** {@code surveyed} is false for an endless stream, whose elements were not read. */
  Description description(boolean surveyed) {
    Map<String, ColumnStatistics> columns = new LinkedHashMap<>();
    for (Worker worker : workers.values()) {
      worker.columns.forEach(
          (name, part) -> columns.computeIfAbsent(name, n -> new ColumnStatistics()).add(part));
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
