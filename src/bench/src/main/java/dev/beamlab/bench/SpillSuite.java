package dev.beamlab.bench;

import dev.beamlab.engine.Tap;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.TypeDescriptors;

/** Groups and joins 4 GB, half of it under one key, in a JVM with a 512 MB heap. */
final class SpillSuite implements Suite {
  private static final int VALUE_BYTES = 500;
  private static final long KEYS = 1_000_000;

  @Override
  public void run(Track track) throws Exception {
    long elements = track.inputs().scaled((4L << 30) / VALUE_BYTES);
    Fork small = Fork.USUAL.withHeap("512m").repeatingFor(0).cutOffAt(1800);
    for (String job : List.of("GroupByKey", "CoGroupByKey")) {
      track
          .race(job + " of 4 GB, half under one key, with a 512 MB heap")
          .fork(EngineSuite.FUSED, small, () -> group(job, elements));
    }
  }

  /** Runs the named job, and fails unless every byte comes out. */
  private static long group(String job, long elements) {
    Pipeline p = Runner.FUSED.newPipeline();
    PCollection<Long> bytes;
    if (job.equals("GroupByKey")) {
      bytes =
          keyed(p, 0, elements)
              .apply(GroupByKey.create())
              .apply(MapElements.into(TypeDescriptors.longs()).via(g -> size(g.getValue())));
    } else {
      TupleTag<byte[]> left = new TupleTag<>();
      TupleTag<byte[]> right = new TupleTag<>();
      bytes =
          KeyedPCollectionTuple.of(left, keyed(p, 0, elements / 2))
              .and(right, keyed(p, elements / 2, elements))
              .apply(CoGroupByKey.create())
              .apply(
                  MapElements.into(TypeDescriptors.longs())
                      .via(
                          g -> size(g.getValue().getAll(left)) + size(g.getValue().getAll(right))));
    }
    AtomicLong total = new AtomicLong();
    bytes.apply(Sum.longsGlobally()).apply(Tap.all(part -> sum -> total.set(sum.getValue())));
    p.run();
    if (total.get() != elements * VALUE_BYTES) {
      throw new IllegalStateException(total + " bytes came out of " + elements * VALUE_BYTES);
    }
    return total.get();
  }

  private static PCollection<KV<Long, byte[]>> keyed(Pipeline p, long from, long to) {
    return p.apply("From " + from, GenerateSequence.from(from).to(to))
        .apply(
            "Key from " + from,
            MapElements.into(
                    TypeDescriptors.kvs(TypeDescriptors.longs(), TypeDescriptor.of(byte[].class)))
                .via(n -> KV.of(n % 2 == 0 ? -1 : n / 2 % KEYS, new byte[VALUE_BYTES])));
  }

  static long size(Iterable<byte[]> values) {
    long bytes = 0;
    for (byte[] value : values) {
      bytes += value.length;
    }
    return bytes;
  }
}
