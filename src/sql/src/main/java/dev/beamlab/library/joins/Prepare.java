package dev.beamlab.library.joins;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.Columns;
import dev.beamlab.library.records.ByteWriter;
import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Packs one side into blocks of rows, as {@link HashJoin} reads them, for the shuffle.
 *
 * <p>A runner's cost for each element and each key is most of a join's. So a batch in the global
 * window travels in blocks of many rows, under a bucket that a hash of the key picks. Anywhere
 * else, windows and triggers act on each key, and a block is one row under its own key.
 */
final class Prepare<T> extends DoFn<T, KV<Tuple, byte[]>> {

  private final Extractor<T> extractor;
  private final TupleCoder keyCoder;
  private final boolean keepsUnmatched;
  private final boolean bucketed;

  private transient @Nullable ByteWriter packed;
  private transient @Nullable Buckets buckets;
  private transient long latestMillis;

  Prepare(Extractor<T> extractor, TupleCoder keyCoder, boolean keepsUnmatched, boolean bucketed) {
    this.keepsUnmatched = keepsUnmatched;
    this.extractor = extractor;
    this.keyCoder = keyCoder;
    this.bucketed = bucketed;
  }

  PCollection<KV<Tuple, byte[]>> applyTo(PCollection<T> input, String name) {
    TupleCoder groups =
        bucketed ? new TupleCoder(List.of(Field.of("bucket", FieldType.STRING))) : keyCoder;
    return input.apply(name, ParDo.of(this)).setCoder(KvCoder.of(groups, ByteArrayCoder.of()));
  }

  @Setup
  public void setUp() {
    packed = new ByteWriter();
    buckets = bucketed ? new Buckets() : null;
  }

  @ProcessElement
  public void process(
      @Element T element, @Timestamp Instant timestamp, OutputReceiver<KV<Tuple, byte[]>> out)
      throws IOException {
    ByteWriter bytes = requireNonNull(packed);
    Columns.Cells row = extractor.columns.cells(element);
    bytes.cutTo(0);
    int key = bytes.startBytes();
    boolean hasKey = extractor.writeKey(row, keyCoder, bytes);
    if (!hasKey && !keepsUnmatched) {
      return;
    }
    int keyHash = bytes.hashFrom(key);
    bytes.endBytes(key);
    int payload = bytes.startBytes();
    extractor.writePayload(element, row, bytes);
    bytes.endBytes(payload);
    if (buckets == null) {
      out.output(KV.of(extractor.key(row), bytes.toByteArray()));
      return;
    }
    // Null keys match nothing, so they are spread by their payload instead of making one hot
    // bucket.
    int bucket = Buckets.bucketOf(hasKey ? keyHash : bytes.hashFrom(payload));
    byte[] full = buckets.add(bucket, bytes);
    if (full != null) {
      out.output(keyed(full, bucket));
    }
    latestMillis = timestamp.getMillis();
  }

  @FinishBundle
  public void flush(FinishBundleContext context) {
    if (buckets != null) {
      Instant latest = Instant.ofEpochMilli(latestMillis);
      buckets.drain(
          (block, bucket) -> context.output(keyed(block, bucket), latest, GlobalWindow.INSTANCE));
    }
  }

  private static KV<Tuple, byte[]> keyed(byte[] block, int bucket) {
    // As text, so that nobody takes it for a value of the key in a profile or an error.
    return KV.of(new Tuple(new Object[] {"bucket " + bucket}), block);
  }

  /** An open block of rows for each bucket, all in one array so that adding a row is one write. */
  private static final class Buckets {
    private static final int BITS = 12;

    /** Not a power of two, which would put every block's end in the same few cache sets. */
    private static final int BLOCK_BYTES = 1000;

    private final byte[] blocks = new byte[BLOCK_BYTES << BITS];
    private final int[] sizes = new int[1 << BITS];

    static int bucketOf(int hash) {
      return hash >>> (Integer.SIZE - BITS);
    }

    /** Adds a row to a bucket, and gives the block of that bucket that is now full, if any. */
    byte @Nullable [] add(int bucket, ByteWriter row) {
      if (row.size() > BLOCK_BYTES) {
        return row.toByteArray();
      }
      byte[] full = sizes[bucket] + row.size() > BLOCK_BYTES ? take(bucket) : null;
      row.copyTo(blocks, bucket * BLOCK_BYTES + sizes[bucket]);
      sizes[bucket] += row.size();
      return full;
    }

    /** Hands over every block that has a row. */
    void drain(ObjIntConsumer<byte[]> out) {
      for (int bucket = 0; bucket < sizes.length; bucket++) {
        if (sizes[bucket] > 0) {
          out.accept(take(bucket), bucket);
        }
      }
    }

    private byte[] take(int bucket) {
      int start = bucket * BLOCK_BYTES;
      byte[] block = Arrays.copyOfRange(blocks, start, start + sizes[bucket]);
      sizes[bucket] = 0;
      return block;
    }
  }
}
