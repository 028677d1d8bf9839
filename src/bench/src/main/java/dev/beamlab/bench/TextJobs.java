package dev.beamlab.bench;

import static org.apache.beam.sdk.values.TypeDescriptors.longs;
import static org.apache.beam.sdk.values.TypeDescriptors.strings;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.values.KV;

/** Workloads on text files. */
final class TextJobs {
  private static final Pattern NOT_LETTERS = Pattern.compile("[^\\p{L}]+");

  private TextJobs() {}

  static Workload.Steps countWords(String file) {
    return p ->
        p.apply(TextIO.read().from(file))
            .apply(FlatMapElements.into(strings()).via(TextJobs::words))
            .apply(Filter.by(word -> !word.isEmpty()))
            .apply(Count.perElement());
  }

  static Fork.Job countWordsWithStreams(String file) {
    return () -> {
      try (Stream<String> lines = Files.lines(Path.of(file))) {
        Map<String, Long> counts =
            lines
                .parallel()
                .flatMap(line -> words(line).stream())
                .filter(word -> !word.isEmpty())
                .collect(Collectors.groupingBy(word -> word, Collectors.counting()));
        return Digest.of(counts.entrySet().stream().map(e -> KV.of(e.getKey(), e.getValue())));
      }
    };
  }

  static Workload.Steps groupLines(String file) {
    return p ->
        p.apply(TextIO.read().from(file))
            .apply(WithKeys.of(TextJobs::firstWord).withKeyType(strings()))
            .apply(GroupByKey.create())
            .apply(
                MapElements.into(longs())
                    .via(
                        group -> {
                          long characters = 0;
                          for (String line : group.getValue()) {
                            characters += line.length();
                          }
                          return characters * group.getKey().hashCode();
                        }));
  }

  static Workload.Steps readLines(String pattern) {
    return p -> p.apply(TextIO.read().from(pattern));
  }

  private static List<String> words(String line) {
    return Arrays.asList(NOT_LETTERS.split(line));
  }

  private static String firstWord(String line) {
    String text = line.strip();
    int end = text.indexOf(' ');
    return end < 0 ? text : text.substring(0, end);
  }
}
