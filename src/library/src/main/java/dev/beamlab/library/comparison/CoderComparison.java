package dev.beamlab.library.comparison;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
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
            "The samples must be values, not "
                + sample
                + ". To name coders, put the values in a"
                + " list before them.");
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
      byClass.values().forEach(values -> trials.addAll(Candidates.tryAll(values)));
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
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        int column = i;
        int width = rows.stream().mapToInt(each -> each.get(column).length()).max().orElseThrow();
        boolean isNumber = column == 2 || column == 3;
        line.append(
            String.format(isNumber ? "%" + width + "s  " : "%-" + width + "s  ", row.get(i)));
      }
      lines.add(line.toString().stripTrailing());
    }
    trials.stream()
        .flatMap(trial -> trial.notes().stream())
        .distinct()
        .forEach(note -> lines.add("* " + note));
    return String.join("\n", lines);
  }
}
