package dev.beamlab.library;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A count shared by all the copies that a runner makes of one DoFn in this JVM. It starts again
 * once every copy is torn down, so each run of a pipeline has the whole limit.
 */
final class SharedLimit implements Serializable {

  private static final class Tally {
    final AtomicLong taken = new AtomicLong();
    int copies;
  }

  private static final Map<UUID, Tally> OPEN = new HashMap<>();

  private final UUID id = UUID.randomUUID();
  private final long limit;
  private transient @Nullable Tally tally;

  SharedLimit(long limit) {
    this.limit = limit;
  }

  void open() {
    synchronized (OPEN) {
      tally = OPEN.computeIfAbsent(id, unused -> new Tally());
      tally.copies++;
    }
  }

  boolean tryTake() {
    AtomicLong taken = requireNonNull(tally).taken;
    return taken.get() < limit && taken.getAndIncrement() < limit;
  }

  void close() {
    synchronized (OPEN) {
      if (tally != null && --tally.copies == 0) {
        OPEN.remove(id);
      }
      tally = null;
    }
  }
}
