package dev.beamlab.session.runs;

import dev.beamlab.session.host.Screen;
import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The subscriptions that PubsubIO makes to read topics during one run on the fast engine. Left
 * behind, each would keep its topic's messages and be billed for them, so they go with the run, as
 * they do on Dataflow.
 */
public final class TopicSubscriptions implements AutoCloseable {
  /** The engine's threads inherit it. A job that outlives its snippet keeps its subscriptions. */
  private static final ThreadLocal<@Nullable TopicSubscriptions> CURRENT =
      new InheritableThreadLocal<>();

  private static final String COMMAND = "\n  gcloud pubsub subscriptions delete ";

  private final Screen screen;
  private final Map<String, Closeable> made = new LinkedHashMap<>();
  private boolean ended;

  /** Takes those that this thread, and the threads that it starts, make until it is closed. */
  TopicSubscriptions(Screen screen) {
    this.screen = screen;
    CURRENT.set(this);
  }

  /** Takes a new subscription, or says that it will stay. */
  public static void made(String subscription, Closeable delete, Screen screen) {
    TopicSubscriptions run = CURRENT.get();
    if (run != null) {
      run.add(subscription, delete);
    } else {
      screen.notice(
          "Beam made a subscription for this job, and will not delete it. Afterwards:"
              + COMMAND
              + subscription);
    }
  }

  private synchronized void add(String subscription, Closeable delete) {
    made.put(subscription, delete);
    if (ended) {
      deleteAll();
    } else {
      Runtime.getRuntime().addShutdownHook(new Thread(this::deleteAll));
    }
  }

  @Override
  public void close() {
    CURRENT.remove();
    boolean interrupted = Thread.interrupted();
    deleteAll();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void deleteAll() {
    ended = true;
    made.forEach(
        (subscription, delete) -> {
          try {
            delete.close();
          } catch (IOException | RuntimeException e) {
            screen.notice(
                "Could not delete the subscription that this read made (%s). To do so:"
                        .formatted(
                            ExceptionUtils.getRootCauseMessage(e).lines().findFirst().orElse(""))
                    + COMMAND
                    + subscription);
          }
        });
    made.clear();
  }
}
