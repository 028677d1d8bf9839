package dev.beamlab.bench;

import dev.beamlab.engine.FusedOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.values.TypeDescriptors;

/** Word count and GroupByKey on FusedRunner, beside its peers and plain streams. */
public final class EngineSuite implements Suite {
  static final String FUSED = "FusedRunner";
  static final String FLINK = "Flink, tuned";
  static final String DIRECT = "DirectRunner";
  private static final String STREAMS = "Parallel streams";
  private static final String UNCHECKED = "FusedRunner, checks off";
  private static final String ONE_THREAD = "FusedRunner, one thread";
  private static final java.util.regex.Pattern NOT_LETTERS =
      java.util.regex.Pattern.compile("[^\\p{L}]+");

  @Override
  public String name() {
    return "engine";
  }

  @Override
  public void run(Track track) throws Exception {
    Path small = track.text(6_500_000);
    Race race = track.race("Word count, 6.5 MB");
    Race.Result tenth = raceWordCount(race, small, 5, 1);

    Path large = track.text(65_000_000);
    race = track.race("Word count, 65 MB");
    Race.Result whole = raceWordCount(race, large, 1, 0);
    track.atMost("Time over 6.5 MB", whole.seconds() / tenth.seconds(), 12);
    race.time(UNCHECKED, 0, 5, () -> countWords(fused(o -> o.setFusedChecks(false)), large));
    race.within(FUSED, UNCHECKED, 1.1);
    race.time(ONE_THREAD, 0, 3, () -> countWords(fused(o -> o.setFusedParallelism(1)), large));
    race.faster(FUSED, ONE_THREAD, 1.6);

    race = track.race("GroupByKey of lines by their first word, 65 MB");
    race.time(FUSED, 2, 5, () -> groupLines(Runners.fused(), large));
    race.time(FLINK, 1, 1, () -> groupLines(Runners.flink(), large));
    race.faster(FUSED, FLINK, 5);

    race = track.race("Word count, 6.5 MB, against DirectRunner");
    race.time(FUSED, 0, 5, () -> countWords(Runners.fused(), small));
    race.time(DIRECT, 0, 1, () -> countWords(Runners.direct(), small));
    race.faster(FUSED, DIRECT, 10);
  }

  static PipelineOptions fused(Consumer<FusedOptions> change) {
    FusedOptions options = Runners.fused().as(FusedOptions.class);
    change.accept(options);
    return options;
  }

  private static Race.Result raceWordCount(Race race, Path text, int warmUps, int flinkWarmUps)
      throws Exception {
    Race.Result fused = race.time(FUSED, warmUps, 5, () -> countWords(Runners.fused(), text));
    race.time(STREAMS, warmUps, 5, () -> countWordsWithStreams(text));
    race.time(FLINK, flinkWarmUps, 1, () -> countWords(Runners.flink(), text));
    race.faster(FUSED, FLINK, 10);
    race.within(FUSED, STREAMS, 1.5);
    return fused;
  }

  private static List<String> words(String line) {
    return Arrays.asList(NOT_LETTERS.split(line));
  }

  static List<Long> countWords(PipelineOptions options, Path text) {
    return Digest.of(
        options,
        p ->
            p.apply(TextIO.read().from(text.toString()))
                .apply(FlatMapElements.into(TypeDescriptors.strings()).via(EngineSuite::words))
                .apply(Filter.by(word -> !word.isEmpty()))
                .apply(Count.perElement()));
  }

  static List<Long> countWordsWithStreams(Path text) throws IOException {
    try (Stream<String> lines = Files.lines(text)) {
      return Digest.of(
          lines
              .parallel()
              .flatMap(line -> words(line).stream())
              .filter(word -> !word.isEmpty())
              .collect(Collectors.groupingBy(word -> word, Collectors.counting())));
    }
  }

  static List<Long> groupLines(PipelineOptions options, Path text) {
    return Digest.of(
        options,
        p ->
            p.apply(TextIO.read().from(text.toString()))
                .apply(WithKeys.of(EngineSuite::firstWord).withKeyType(TypeDescriptors.strings()))
                .apply(GroupByKey.create())
                .apply(
                    MapElements.into(TypeDescriptors.longs())
                        .via(
                            group -> {
                              long characters = 0;
                              for (String line : group.getValue()) {
                                characters += line.length();
                              }
                              return characters * group.getKey().hashCode();
                            })));
  }

  private static String firstWord(String line) {
    String text = line.strip();
    int end = text.indexOf(' ');
    return end < 0 ? text : text.substring(0, end);
  }
}
