package dev.beamlab.engine;

import dev.beamlab.engine.steps.Leases;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.beam.sdk.io.UnboundedSource;

/**
 * Takes over the leases of PubsubIO's reader, which expects its checkpoints to be finalized within
 * seconds. Left to itself it stops reading at 20,000 unacknowledged messages, and lets each lapse
 * after two minutes. They would then come again and again, and hold the watermark short of the end
 * of the very window that they wait in.
 */
final class PubsubLeases implements Leases {
  private static final int IDS_IN_A_REQUEST = 2000;
  private static final int RENEWALS_IN_A_DEADLINE = 4;
  private static final long REDELIVERY_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Object reader;
  private final int deadlineSeconds;
  private final Deque<List<String>> kept = new ArrayDeque<>();
  private final long started = System.nanoTime();
  private long renewed = started;

  private PubsubLeases(Object reader) {
    this.reader = reader;
    deadlineSeconds = (Integer) BeamField.PUBSUB_DEADLINE_MILLIS.require(reader) / 1000;
  }

  /** Takes any reader that has started. */
  static Leases of(UnboundedSource.UnboundedReader<?> reader) {
    return BeamField.PUBSUB_CLIENT.isOf(reader) ? new PubsubLeases(reader) : NONE;
  }

  @Override
  @SuppressWarnings("unchecked") // The fields' own types.
  public void keep(UnboundedSource.CheckpointMark mark) {
    List<String> ids = (List<String>) BeamField.PUBSUB_CHECKPOINT_IDS.require(mark);
    kept.add(ids);
    // The reader forgets these, as if they had been acknowledged.
    ((Queue<List<String>>) BeamField.PUBSUB_ACKNOWLEDGED.require(reader)).add(ids);
  }

  @Override
  public void dropOldest() {
    kept.remove();
  }

  @Override
  public void renew() throws IOException {
    long now = System.nanoTime();
    if (now - renewed > TimeUnit.SECONDS.toNanos(deadlineSeconds) / RENEWALS_IN_A_DEADLINE) {
      renewed = now;
      setDeadlines(deadlineSeconds);
    }
  }

  @Override
  public boolean mayBeOutstanding() {
    return System.nanoTime() - started
        < TimeUnit.SECONDS.toNanos(deadlineSeconds) + REDELIVERY_NANOS;
  }

  @Override
  public void giveBack() throws IOException {
    setDeadlines(0);
  }

  private void setDeadlines(int seconds) throws IOException {
    List<String> ids = kept.stream().flatMap(List::stream).toList();
    Object client =
        Objects.requireNonNull(
            ((AtomicReference<?>) BeamField.PUBSUB_CLIENT.require(reader)).get());
    Object subscription = BeamField.PUBSUB_SUBSCRIPTION.require(reader);
    try {
      for (int i = 0; i < ids.size(); i += IDS_IN_A_REQUEST) {
        // PubsubClient is public, but in a jar that the engine does not bring.
        Method modify =
            client
                .getClass()
                .getMethod("modifyAckDeadline", subscription.getClass(), List.class, int.class);
        modify.invoke(
            client,
            subscription,
            ids.subList(i, Math.min(ids.size(), i + IDS_IN_A_REQUEST)),
            seconds);
      }
    } catch (InvocationTargetException e) {
      throw new IOException(
          "Could not keep the unacknowledged messages of " + subscription, e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("FusedRunner was built for another version of Beam", e);
    }
  }
}
