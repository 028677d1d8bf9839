package dev.beamlab.library.comparison;

import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.library.records.RecordCoderProvider;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.extensions.avro.coders.AvroCoder;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.values.TypeDescriptor;

/** How several coders did on sample values. It prints as a table. */
public record CoderComparison(List<Trial> trials) {
  private static final List<String> HEADINGS =
      List.of("type", "coder", "bytes", "ns per round trip", "deterministic", "round trip");

  /** Tries the given coders, or if there are none the usual ones, on each class of sample. */
  public static CoderComparison of(List<?> samples, List<Coder<?>> coders) {
    Map<Class<?>, List<Object>> byClass = new LinkedHashMap<>();
    for (Object sample : samples) {
      if (sample == null || sample instanceof Class || sample instanceof Coder) {
        throw new IllegalArgumentException(
            "The samples must be values, not %s. To name coders, put the values in a list before them."
                .formatted(sample));
      }
      byClass.computeIfAbsent(sample.getClass(), unused -> new ArrayList<>()).add(sample);
    }
    if (byClass.isEmpty()) {
      throw new IllegalArgumentException("Give at least one sample value.");
    }
    List<Trial> trials = new ArrayList<>();
    for (Coder<?> coder : coders) {
      TypeDescriptor<?> type = coder.getEncodedTypeDescriptor();
      List<?> own = samples.stream().filter(type.getRawType()::isInstance).toList();
      trials.add(Trial.run(coder, own.isEmpty() ? samples : own));
    }
    if (coders.isEmpty()) {
      byClass.values().forEach(values -> trials.addAll(tryAll(values)));
    }
    return new CoderComparison(List.copyOf(trials));
  }

  @Override
  public String toString() {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    for (Trial trial : trials) {
      boolean ran = trial.roundTrip() != Trial.RoundTrip.FAILS;
      rows.add(
          List.of(
              trial.type(),
              trial.coder(),
              ran ? String.format(Locale.ROOT, "%,.0f", trial.bytes()) : "",
              ran ? String.format(Locale.ROOT, "%,.0f", trial.nanos()) : "",
              !ran ? "" : trial.deterministic() ? "yes" : "no",
              trial.roundTrip().toString()));
    }
    StringBuilder pattern = new StringBuilder();
    for (int i = 0; i < HEADINGS.size(); i++) {
      int column = i;
      int width = rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
      boolean isNumber = column == 2 || column == 3;
      pattern.append(isNumber ? "%" : "%-").append(width).append("s  ");
    }
    return Stream.concat(
            rows.stream().map(row -> pattern.toString().formatted(row.toArray()).stripTrailing()),
            trials.stream()
                .flatMap(trial -> trial.notes().stream())
                .distinct()
                .map(note -> "* " + note))
        .collect(Collectors.joining("\n"));
  }

  /** Tries the coders that suit values of one class. */
  private static List<Trial> tryAll(List<Object> values) {
    Class<?> type = values.get(0).getClass();
    Map<Class<?>, Coder<?>> coders = new LinkedHashMap<>();
    Consumer<Coder<?>> offer = coder -> coders.putIfAbsent(coder.getClass(), coder);
    List<Trial> trials = new ArrayList<>();
    try {
      Pipeline pipeline = Pipeline.create();
      pipeline.getCoderRegistry().registerCoderProvider(new RecordCoderProvider());
      offer.accept(pipeline.apply(Create.of(values)).getCoder());
    } catch (RuntimeException e) {
      trials.add(Trial.noneInferred(values));
    }
    if (suitsAvro(type) && OptionalJar.AVRO.isPresent()) {
      try {
        offer.accept(Avro.coderFor(type));
      } catch (RuntimeException e) {
        trials.add(Trial.failed(values, "AvroCoder", e));
      }
    }
    if (Serializable.class.isAssignableFrom(type)) {
      offer.accept(SerializableCoder.of(type.asSubclass(Serializable.class)));
    }
    coders.values().forEach(coder -> trials.add(Trial.run(coder, values)));
    return trials;
  }

  /** Avro fills in an empty object, so it needs a user's class that can be made empty. */
  private static boolean suitsAvro(Class<?> type) {
    boolean hasEmptyConstructor =
        List.of(type.getDeclaredConstructors()).stream().anyMatch(c -> c.getParameterCount() == 0);
    boolean isProtobuf =
        type.getSuperclass() != null
            && type.getSuperclass().getName().startsWith("com.google.protobuf.");
    return hasEmptyConstructor && !type.getModule().isNamed() && !type.isRecord() && !isProtobuf;
  }

  /** Apart, so that it is loaded only where the optional Avro extension is. */
  private static final class Avro {
    static Coder<?> coderFor(Class<?> type) {
      return AvroCoder.of(type);
    }
  }
}
