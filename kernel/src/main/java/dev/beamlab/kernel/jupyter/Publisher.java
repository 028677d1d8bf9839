package dev.beamlab.kernel.jupyter;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.MessageType;

/** Broadcasts output in the order given, on a thread of its own, with printed text in batches. */
final class Publisher {
  private static final long BATCH_MILLIS = 50;

  private record Batch(Message<?> request, String stream, StringBuilder text) {}

  private final Channel channel;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(work -> Kernel.daemon("iopub", work));

  /** The newest batch of each cell that is printing. */
  private final List<Batch> waiting = new ArrayList<>();

  Publisher(Channel channel) {
    this.channel = channel;
  }

  synchronized void print(Message<?> request, String stream, String text) {
    Batch batch = waiting.stream().filter(b -> b.request().equals(request)).findAny().orElse(null);
    if (batch == null || !batch.stream().equals(stream)) {
      if (batch != null) {
        release();
      }
      if (waiting.isEmpty()) {
        var unused = thread.schedule(this::release, BATCH_MILLIS, TimeUnit.MILLISECONDS);
      }
      batch = new Batch(request, stream, new StringBuilder());
      waiting.add(batch);
    }
    batch.text().append(text);
  }

  synchronized void publish(Message<?> request, MessageType<?> type, Object content) {
    release();
    thread.execute(() -> channel.send(request, type, content));
  }

  /** Returns when all that was given has been sent. */
  void flush() {
    release();
    CompletableFuture.runAsync(() -> {}, thread).join();
  }

  private synchronized void release() {
    for (Batch batch : waiting) {
      Map<String, String> content = Map.of("name", batch.stream(), "text", batch.text().toString());
      thread.execute(() -> channel.send(batch.request(), MessageType.PUBLISH_STREAM, content));
    }
    waiting.clear();
  }
}
