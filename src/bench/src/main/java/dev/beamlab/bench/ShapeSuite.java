package dev.beamlab.bench;

import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.function.Function;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.transforms.Contextful;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Requirements;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.TypeDescriptors;

/** Pipelines of awkward shapes on FusedRunner beside Flink, and the cost of the element checks. */
public final class ShapeSuite implements Suite {
  private static final int MILLION = 1_000_000;

  /** Mutable and costly to encode, which is the worst case for the checks. */
  static final class Basket implements Serializable {
    private static final long serialVersionUID = 1;

    final ArrayList<Long> items = new ArrayList<>();
  }

  @Override
  public String name() {
    return "shapes";
  }

  @Override
  public void run(Track track) throws Exception {
    Digest.of(Runners.flink(), p -> group(p, 1000));
    race(track, "GroupByKey of 4 million numbers, 10,000 keys", p -> group(p, 10_000));
    race(track, "GroupByKey of 4 million numbers, one key", p -> group(p, 1));
    race(track, "GroupByKey of 4 million numbers, all distinct", p -> group(p, Long.MAX_VALUE));
    race(track, "A million lookups in a map side input of 200,000", ShapeSuite::lookUp);
    race(track, "100,000 numbers through 200 steps", ShapeSuite::chain);
    Path files = Files.createDirectory(track.scratch().resolve("small-files"));
    for (int i = 0; i < 10_000; i++) {
      Files.writeString(files.resolve(i + ".txt"), ("line of file " + i + "\n").repeat(10));
    }
    race(track, "10,000 small files", p -> p.apply(TextIO.read().from(files + "/*.txt")));

    Race race = track.race("5 million mutable elements with SerializableCoder");
    race.time("Checks on", 2, 7, () -> Digest.of(Runners.fused(), ShapeSuite::baskets));
    race.time(
        "Checks off",
        2,
        7,
        () -> Digest.of(EngineSuite.fused(o -> o.setFusedChecks(false)), ShapeSuite::baskets));
    race.within("Checks on", "Checks off", 1.1);
  }

  private static <T> void race(Track track, String title, Function<Pipeline, PCollection<T>> build)
      throws Exception {
    Race race = track.race(title);
    race.time(EngineSuite.FUSED, 2, 3, () -> Digest.of(Runners.fused(), build));
    race.time(EngineSuite.FLINK, 0, 1, () -> Digest.of(Runners.flink(), build));
    race.faster(EngineSuite.FUSED, EngineSuite.FLINK, 5);
  }

  private static PCollection<Long> numbers(Pipeline p, long count) {
    return p.apply("Numbers below " + count, GenerateSequence.from(0).to(count));
  }

  private static PCollection<Long> group(Pipeline p, long keys) {
    return numbers(p, 4 * MILLION)
        .apply(WithKeys.<Long, Long>of(n -> n * 7919 % keys).withKeyType(TypeDescriptors.longs()))
        .apply(GroupByKey.create())
        .apply(
            MapElements.into(TypeDescriptors.longs())
                .via(
                    group -> {
                      long sum = group.getKey();
                      for (long n : group.getValue()) {
                        sum += n;
                      }
                      return sum;
                    }));
  }

  private static PCollection<String> lookUp(Pipeline p) {
    PCollectionView<Map<Long, String>> names =
        numbers(p, 200_000)
            .apply(
                MapElements.into(
                        TypeDescriptors.kvs(TypeDescriptors.longs(), TypeDescriptors.strings()))
                    .via(n -> KV.of(n, "name " + n)))
            .apply(View.asMap());
    return numbers(p, MILLION)
        .apply(
            "Look up",
            MapElements.into(TypeDescriptors.strings())
                .via(
                    Contextful.<Long, String>fn(
                        (n, c) -> c.sideInput(names).getOrDefault(n * 7919 % 250_000, "none"),
                        Requirements.requiresSideInputs(names))));
  }

  private static PCollection<Long> chain(Pipeline p) {
    PCollection<Long> numbers = numbers(p, 100_000);
    for (int i = 0; i < 200; i++) {
      numbers =
          numbers.apply("Step " + i, MapElements.into(TypeDescriptors.longs()).via(n -> n * 3 + 1));
    }
    return numbers;
  }

  private static PCollection<Long> baskets(Pipeline p) {
    return numbers(p, 5 * MILLION)
        .apply(
            "Fill",
            MapElements.into(TypeDescriptor.of(Basket.class))
                .via(
                    n -> {
                      Basket basket = new Basket();
                      for (long item = n; item > 0; item /= 10) {
                        basket.items.add(item);
                      }
                      return basket;
                    }))
        .apply(
            "Total",
            MapElements.into(TypeDescriptors.longs())
                .via(basket -> basket.items.stream().mapToLong(item -> item).sum()));
  }
}
