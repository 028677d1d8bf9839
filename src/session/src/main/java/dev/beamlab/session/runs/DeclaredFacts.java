package dev.beamlab.session.runs;

import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Description;
import dev.beamlab.views.Description.Fact;
import dev.beamlab.views.Times;
import dev.beamlab.views.Types;
import dev.beamlab.views.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.windowing.DefaultTrigger;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.jspecify.annotations.Nullable;

/** What a collection's declaration says of it. Nothing runs. */
public final class DeclaredFacts {
  private DeclaredFacts() {}

  /** The type, coder, schema and windowing of a PCollection; empty for any other value. */
  public static Optional<View> of(@Nullable Object value) {
    return value instanceof PCollection<?> collection
        ? Optional.of(new Description(facts(collection, "no: a stream"), List.of()))
        : Optional.empty();
  }

  static List<Fact> facts(PCollection<?> collection, String ifStream) {
    boolean coded = Types.hasCoder(collection);
    boolean bounded = collection.isBounded() == PCollection.IsBounded.BOUNDED;
    List<Fact> facts = new ArrayList<>();
    facts.add(new Fact("type", "PCollection<" + Types.elements(collection) + ">"));
    Step.Producer.of(collection).ifPresent(made -> facts.add(new Fact("step", made.step().name())));
    facts.add(new Fact("coder", coded ? coder(collection.getCoder()) : "none yet"));
    facts.add(new Fact("schema", coded ? schema(collection) : "none"));
    facts.add(new Fact("bounded", bounded ? "yes" : ifStream));
    facts.add(new Fact("windowing", windowing(collection.getWindowingStrategy())));
    return facts;
  }

  private static String schema(PCollection<?> collection) {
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
            .map(DeclaredFacts::coder)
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
      windows += ", allowed lateness " + Times.duration(strategy.getAllowedLateness().getMillis());
    }
    return windows;
  }

  private static String setting(DisplayData.Item item) {
    return item.getType() == DisplayData.Type.DURATION && item.getValue() instanceof Long millis
        ? Times.duration(millis)
        : String.valueOf(item.getValue());
  }
}
