package dev.beamlab.engine.runtime;

import dev.beamlab.engine.store.Bag;
import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.ByteSource;
import dev.beamlab.engine.store.Scratch;
import dev.beamlab.engine.store.SpillFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** Elements stored, in source order and on disk if need be, until a step's turn. */
public final class Inbox {
  private final Coder<Object> coder;
  private final Coder<BoundedWindow> windowCoder;
  private final NavigableMap<Integer, Delivery> byPart = new TreeMap<>();
  private long earliest = Step.END_OF_TIME;

  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  private record Delivery(@Nullable Bag[] lanes, Scratch.Lease lease) {}

  /** What a step does with each stored element. */
  @FunctionalInterface
  public interface Handler {
    void accept(@Nullable Object value, Envelope envelope) throws Exception;

    /** Told the size of each element's encoding, just before it. */
    default void weigh(int bytes) {}
  }

  public Inbox(Coder<Object> coder, Coder<BoundedWindow> windowCoder) {
    this.coder = coder;
    this.windowCoder = windowCoder;
  }

  /** One worker's way in. */
  public final class Writer {
    private final Worker worker;
    private final int lanes;
    private final ByteSink record = new ByteSink();
    private @Nullable Delivery delivery;
    private @Nullable SpillFile file;
    private long earliestAdded = Step.END_OF_TIME;

    private Writer(Worker worker, int lanes) {
      this.worker = worker;
      this.lanes = lanes;
    }

    public void add(int lane, @Nullable Object value, Envelope envelope) throws IOException {
      if (delivery == null) {
        delivery = new Delivery(new Bag[lanes], worker.run().scratch().lease());
      }
      Bag bag = delivery.lanes[lane];
      if (bag == null) {
        bag = new Bag();
        delivery.lanes[lane] = bag;
      }
      long timestamp = envelope.timestamp().getMillis();
      earliestAdded = Math.min(earliestAdded, timestamp);
      record.clear();
      record.writeLong(timestamp);
      windowCoder.encode(envelope.window(), record);
      PaneInfo.PaneInfoCoder.INSTANCE.encode(envelope.pane(), record);
      coder.encode(value, record);
      if (delivery.lease.grow(bag.add(record))) {
        spill(delivery);
      }
    }

    private void spill(Delivery full) throws IOException {
      if (file == null) {
        file = new SpillFile(worker.run().scratch()).moveToDisk();
      }
      for (Bag bag : full.lanes) {
        if (bag != null) {
          bag.spill(file);
        }
      }
      file.commit();
      full.lease.release();
    }

    void discard() {
      delivery = null;
    }

    /** Hands over what was added in this bundle. */
    public void finishBundle() throws IOException {
      if (delivery != null) {
        if (worker.run().scratch().isExhausted()) {
          spill(delivery);
        }
        deliver(worker.part(), delivery, earliestAdded);
        delivery = null;
        file = null;
        earliestAdded = Step.END_OF_TIME;
      }
    }
  }

  public Writer writer(Worker worker, int lanes) {
    return new Writer(worker, lanes);
  }

  private synchronized void deliver(int part, Delivery delivery, long earliestAdded) {
    byPart.put(part, delivery);
    earliest = Math.min(earliest, Math.min(earliestAdded, Step.UNFINISHED));
  }

  public synchronized boolean isEmpty() {
    return byPart.isEmpty();
  }

  /** The watermark hold that the stored elements need. */
  public synchronized long hold() {
    return earliest;
  }

  public synchronized void clear() {
    byPart.clear();
  }

  /** Removes all that is stored. It counts against the memory allowance until it is closed. */
  public synchronized Contents take(int lanes) {
    Contents contents = new Contents(lanes, new ArrayList<>(byPart.values()));
    byPart.clear();
    earliest = Step.END_OF_TIME;
    return contents;
  }

  /** Elements taken out, by lane. */
  public final class Contents implements AutoCloseable {
    private final Bag[] lanes;
    private final List<Scratch.Lease> leases = new ArrayList<>();

    private Contents(int count, List<Delivery> deliveries) {
      lanes = new Bag[count];
      for (int lane = 0; lane < count; lane++) {
        lanes[lane] = new Bag();
      }
      for (Delivery delivery : deliveries) {
        leases.add(delivery.lease);
        for (int lane = 0; lane < count; lane++) {
          Bag bag = delivery.lanes[lane];
          if (bag != null) {
            lanes[lane].addAll(bag);
          }
        }
      }
    }

    public boolean isEmpty(int lane) {
      return lanes[lane].isEmpty();
    }

    public void read(int lane, Handler handler) throws Exception {
      read(lanes[lane], 0, lanes[lane].count(), handler);
    }

    private void read(Bag bag, long from, long to, Handler handler) throws Exception {
      Bag.Cursor cursor = bag.cursor();
      for (long i = cursor.skipChunks(from); i < to; i++) {
        ByteSource in = cursor.next();
        Envelope envelope =
            new Envelope(
                Instant.ofEpochMilli(in.readLong()),
                windowCoder.decode(in),
                PaneInfo.PaneInfoCoder.INSTANCE.decode(in));
        int before = in.available();
        Object value = coder.decode(in);
        if (i >= from) {
          handler.weigh(before - in.available());
          handler.accept(value, envelope);
        }
      }
    }

    /** Cuts the only lane into consecutive tasks, each of which feeds its worker's handler. */
    public List<Task> tasks(Run run, Function<Worker, Handler> handlers) {
      long size = lanes[0].count();
      int count = Task.countFor(size, run);
      List<Task> tasks = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        long from = size * i / count;
        long to = size * (i + 1) / count;
        tasks.add(worker -> read(lanes[0], from, to, handlers.apply(worker)));
      }
      return tasks;
    }

    @Override
    public void close() {
      for (Scratch.Lease lease : leases) {
        lease.release();
      }
    }
  }
}
