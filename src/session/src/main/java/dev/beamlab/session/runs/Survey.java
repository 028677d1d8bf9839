package dev.beamlab.session.runs;

import dev.beamlab.session.view.Description;
import dev.beamlab.session.view.Description.Fact;
import dev.beamlab.session.view.Layout;
import dev.beamlab.session.view.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.windowing.DefaultTrigger;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowingStrategy;

/** Describes a collection from its declaration, and from tallies kept on each worker thread. */
final class Survey<T> {
  private final PCollection<T> collection;
  private final Layout layout;
  private final Map<Thread, Worker> workers = new ConcurrentHashMap<>();

  private final class Worker implements Consumer<WindowedValue<T>> {
    final Map<String, Tally> columns = new LinkedHashMap<>();
    long elements;

    @Override
    public void accept(WindowedValue<T> element) {
      elements++;
      layout
          .columns(element.getValue())
          .forEach((name, value) -> columns.computeIfAbsent(name, n -> new Tally()).add(value));
    }
  }

  Survey(PCollection<T> collection) {
    this.collection = collection;
    this.layout = new Layout(collection.getCoder());
  }

  /** Order does not matter here, so all the parts on a thread share its tallies. */
  Consumer<WindowedValue<T>> part(int unused) {
    return element ->
        workers.computeIfAbsent(Thread.currentThread(), thread -> new Worker()).accept(element);
  }

  Description description() {
    Map<String, Tally> columns = new LinkedHashMap<>();
    for (Worker worker : workers.values()) {
      worker.columns.forEach(
          (name, part) -> columns.computeIfAbsent(name, n -> new Tally()).add(part));
    }
    long elements = workers.values().stream().mapToLong(worker -> worker.elements).sum();
    List<Description.Statistics> statistics = new ArrayList<>();
    columns.forEach((name, tally) -> statistics.add(tally.statistics(name, elements)));

    List<Fact> facts = new ArrayList<>();
    facts.add(new Fact("type", "PCollection<" + Types.elements(collection) + ">"));
    facts.add(new Fact("step", Runs.stepOf(collection).name()));
    facts.add(new Fact("coder", coder(collection.getCoder())));
    facts.add(new Fact("schema", schema()));
    boolean bounded = collection.isBounded() == PCollection.IsBounded.BOUNDED;
    facts.add(new Fact("bounded", bounded ? "yes" : "no: a stream, so it has no statistics"));
    facts.add(new Fact("windowing", windowing(collection.getWindowingStrategy())));
    if (bounded) {
      facts.add(new Fact("elements", String.format(Locale.ROOT, "%,d", elements)));
    }
    return new Description(facts, statistics);
  }

  private String schema() {
    if (!collection.hasSchema()) {
      return "none";
    }
    return collection.getSchema().getFields().stream()
        .map(
            f -> f.getName() + " " + Types.of(f.getType()) + (f.getType().getNullable() ? "?" : ""))
        .collect(Collectors.joining(", "));
  }

  /** A schema coder's own text spells out its whole schema. */
  private static String coder(Coder<?> coder) {
    String name = Types.shorten(coder.getClass().getSimpleName());
    if (coder instanceof SchemaCoder) {
      return name + "(" + Types.of(coder) + ")";
    }
    return coder.getCoderArguments().isEmpty()
        ? Types.shorten(coder.toString()).replaceFirst("@\\p{XDigit}+$", "")
        : coder.getCoderArguments().stream()
            .map(Survey::coder)
            .collect(Collectors.joining(", ", name + "(", ")"));
  }

  private static String windowing(WindowingStrategy<?, ?> strategy) {
    String settings =
        DisplayData.from(strategy.getWindowFn()).items().stream()
            .map(item -> item.getKey() + " " + setting(item))
            .sorted()
            .collect(Collectors.joining(", "));
    String windows =
        strategy.getWindowFn().getClass().getSimpleName()
            + (settings.isEmpty() ? "" : "(" + settings + ")");
    if (!(strategy.getTrigger() instanceof DefaultTrigger)) {
      windows += ", triggering " + strategy.getTrigger() + ", " + strategy.getMode();
    }
    if (strategy.getAllowedLateness().getMillis() > 0) {
      windows += ", allowed lateness " + duration(strategy.getAllowedLateness().getMillis());
    }
    return windows;
  }

  private static String setting(DisplayData.Item item) {
    return item.getType() == DisplayData.Type.DURATION && item.getValue() instanceof Long millis
        ? duration(millis)
        : String.valueOf(item.getValue());
  }

  private static String duration(long millis) {
    return java.time.Duration.ofMillis(millis).toString().substring(2).toLowerCase(Locale.ROOT);
  }
}
