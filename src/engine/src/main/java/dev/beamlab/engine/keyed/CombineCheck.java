package dev.beamlab.engine.keyed;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.ByteSource;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import org.apache.beam.runners.core.metrics.MetricsContainerImpl;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.metrics.MetricsEnvironment;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.jspecify.annotations.Nullable;

/**
 * Tries a CombineFn on the first values of the first groups as a cluster would run it: in parts,
 * whose accumulators are encoded and merged. That must give what adding them to one accumulator
 * gives.
 */
final class CombineCheck {
  /** How many of its first elements each worker should offer. */
  static final int OFFERS = 256;

  private static final int GROUPS = 8;
  private static final int VALUES = 32;
  private static final int LARGEST_BYTES = 64 << 10;
  private static final int SHUFFLES = 64;
  private static final int REPEATS = 8;
  private static final int SHOWN_CHARACTERS = 200;

  private final Combiner combiner;
  private final boolean merging;
  private final Coder<Object> valueCoder;
  private final Map<List<Object>, List<byte[]>> samples = new HashMap<>();
  private final Set<List<Object>> untried = new LinkedHashSet<>();

  private interface Way {
    @Nullable Object combine() throws IOException;
  }

  CombineCheck(Combiner combiner, Edge input) {
    this.combiner = combiner;
    merging = input.windowing().needsMerge();
    valueCoder = input.kvCoder().getValueCoder();
  }

  synchronized void offer(Object identity, BoundedWindow window, @Nullable Object value)
      throws IOException {
    List<Object> group = merging ? List.of(identity) : List.of(identity, window);
    if (samples.size() < GROUPS) {
      samples.putIfAbsent(group, new ArrayList<>());
    }
    List<byte[]> values = samples.get(group);
    if (values != null && values.size() < VALUES) {
      try {
        values.add(new ByteSink(LARGEST_BYTES).encode(valueCoder, value).toArray());
        untried.add(group);
      } catch (ByteSink.Full tooLarge) {
        // The real combination still encodes and merges it.
      }
    }
  }

  /** Tries the groups that have been offered more since the last call. */
  synchronized void verify() throws IOException {
    if (!untried.isEmpty()) {
      // What the function counts in a trial is not part of the run.
      try (Closeable unused =
          MetricsEnvironment.scopedMetricsContainer(new MetricsContainerImpl("trial"))) {
        Combine.CombineFn<Object, Object, Object> fn = combiner.fn().build();
        for (List<Object> group : untried) {
          new Trial(fn, Objects.requireNonNull(samples.get(group))).run();
        }
      }
      untried.clear();
    }
  }

  private final class Trial {
    private final Combine.CombineFn<Object, Object, Object> fn;
    private final List<byte[]> values;
    private @Nullable Object expected;

    Trial(Combine.CombineFn<Object, Object, Object> fn, List<byte[]> values) {
      this.fn = fn;
      this.values = values;
    }

    void run() throws IOException {
      try {
        expected = fn.extractOutput(accumulate(values));
      } catch (RuntimeException notForPartOfAGroup) {
        return;
      }
      require(
          () -> fn.extractOutput(shipped(values)),
          "after its accumulator has been through " + combiner.accumulatorCoder(),
          "The accumulator's coder must keep every field, and compact() must lose nothing.");
      int cut = values.size() - (values.size() + 2) / 3;
      List<byte[]> most = values.subList(0, cut);
      List<byte[]> rest = values.subList(cut, values.size());
      if (!most.isEmpty()) {
        require(
            () -> merged(shipped(most), shipped(rest)),
            "when it is given them in two parts and merges those",
            "mergeAccumulators() must take in all of every accumulator.");
      }
      require(
          () -> merged(fn.createAccumulator(), shipped(values), fn.createAccumulator()),
          "when it merges that with new accumulators",
          "createAccumulator() must give a value that changes nothing, and mergeAccumulators()"
              + " must take in all of every accumulator.");
    }

    private void require(Way way, String when, String remedy) throws IOException {
      Object actual = null;
      // A function may draw at random.
      for (int i = 0; i < REPEATS; i++) {
        actual = way.combine();
        if (Results.areAlike(expected, actual)) {
          return;
        }
      }
      if (!dependsOnOrder()) {
        throw new IllegalStateException(
            String.format(
                "The CombineFn gives %s for the values %s, but %s %s, as happens on a cluster. %s",
                shown(expected), shown(decoded(values)), shown(actual), when, remedy));
      }
    }

    /** Beam promises no order, so such a function has several right answers. */
    private boolean dependsOnOrder() throws IOException {
      List<byte[]> order = new ArrayList<>(values);
      Random random = new Random(0);
      for (int i = 0; i < values.size() + SHUFFLES; i++) {
        if (i < values.size()) {
          Collections.rotate(order, 1);
        } else {
          Collections.shuffle(order, random);
        }
        if (!Results.areAlike(expected, fn.extractOutput(accumulate(order)))) {
          return true;
        }
      }
      return false;
    }

    private Object accumulate(List<byte[]> part) throws IOException {
      Object accumulator = fn.createAccumulator();
      for (Object value : decoded(part)) {
        accumulator = fn.addInput(accumulator, value);
      }
      return accumulator;
    }

    private Object shipped(List<byte[]> part) throws IOException {
      Coder<Object> coder = combiner.accumulatorCoder();
      return coder.decode(new ByteSink().encode(coder, fn.compact(accumulate(part))).reader());
    }

    private Object merged(Object... accumulators) {
      return fn.extractOutput(fn.mergeAccumulators(new ArrayList<>(Arrays.asList(accumulators))));
    }
  }

  private List<Object> decoded(List<byte[]> part) throws IOException {
    List<Object> values = new ArrayList<>();
    for (byte[] bytes : part) {
      values.add(valueCoder.decode(new ByteSource(bytes)));
    }
    return values;
  }

  private static String shown(@Nullable Object value) {
    String list = Arrays.deepToString(new Object[] {value});
    String text = list.substring(1, list.length() - 1);
    return text.length() > SHOWN_CHARACTERS ? text.substring(0, SHOWN_CHARACTERS) + "..." : text;
  }
}
