package dev.beamlab.bench;

import static org.apache.beam.sdk.values.TypeDescriptors.integers;
import static org.apache.beam.sdk.values.TypeDescriptors.kvs;
import static org.apache.beam.sdk.values.TypeDescriptors.longs;
import static org.apache.beam.sdk.values.TypeDescriptors.strings;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.transforms.Contextful;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Requirements;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TypeDescriptor;

/** Workloads of awkward shapes, on generated numbers. */
final class ShapeJobs {
  /** Mutable and costly to encode, which is the worst case for the checks. */
  private static final class Basket implements Serializable {
    private static final long serialVersionUID = 1;

    final ArrayList<Long> items = new ArrayList<>();
  }

  private ShapeJobs() {}

  static Workload.Steps threeElements() {
    return p ->
        p.apply(Create.of("owl", "heron", "wren"))
            .apply(MapElements.into(integers()).via(String::length));
  }

  static Workload.Steps group(long count, long keys) {
    return p ->
        numbers(p, count)
            .apply(WithKeys.<Long, Long>of(n -> n * 7919 % keys).withKeyType(longs()))
            .apply(GroupByKey.create())
            .apply(
                MapElements.into(longs())
                    .via(
                        group -> {
                          long sum = group.getKey();
                          for (long n : group.getValue()) {
                            sum += n;
                          }
                          return sum;
                        }));
  }

  /** Five lookups for each entry, of which one misses. */
  static Workload.Steps lookUp(long entries) {
    return p -> {
      PCollectionView<Map<Long, String>> names =
          numbers(p, entries)
              .apply(MapElements.into(kvs(longs(), strings())).via(n -> KV.of(n, "name " + n)))
              .apply(View.asMap());
      Contextful.Fn<Long, String> find =
          (n, c) -> c.sideInput(names).getOrDefault(n * 7919 % (entries * 5 / 4), "none");
      return numbers(p, 5 * entries)
          .apply(
              "Look up",
              MapElements.into(strings())
                  .via(Contextful.fn(find, Requirements.requiresSideInputs(names))));
    };
  }

  static Workload.Steps chain(long count, int steps) {
    return p -> {
      PCollection<Long> numbers = numbers(p, count);
      for (int i = 0; i < steps; i++) {
        numbers = numbers.apply("Step " + i, MapElements.into(longs()).via(n -> n * 3 + 1));
      }
      return numbers;
    };
  }

  static Workload.Steps mutableElements(long count) {
    return p ->
        numbers(p, count)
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
                MapElements.into(longs())
                    .via(basket -> basket.items.stream().mapToLong(item -> item).sum()));
  }

  private static PCollection<Long> numbers(Pipeline p, long count) {
    return p.apply("Numbers below " + count, GenerateSequence.from(0).to(count));
  }
}
