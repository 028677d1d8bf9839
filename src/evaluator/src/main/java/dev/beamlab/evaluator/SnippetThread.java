package dev.beamlab.evaluator;

import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The thread that runs snippets, apart from the host's own, so that it can be stopped or left. */
final class SnippetThread implements AutoCloseable {
  private static final long POLL_MILLIS = 50;
  private static final int POLLS_TO_STOP = 12;

  /** Room to compile in, and as much again as a survivor space of the launcher's JVM can hold. */
  private static final int RESERVE_BYTES =
      (int) Math.min(1 << 30, Math.min(32 << 20, heap() / 8) + heap() / 384);

  private final ClassLoader loader;
  private ExecutorService executor;
  private volatile @Nullable Thread running;

  /** Let go when a variable has filled the heap, so that the snippet that clears it can compile. */
  private volatile byte @Nullable [] reserve;

  SnippetThread(ClassLoader loader) {
    this.loader = loader;
    this.executor = start(loader);
    executor.execute(this::refill);
  }

  /**
   * Waits for {@code snippet}; its failure, or a {@link StopChecks.Stop}, is the cause of the
   * throw.
   */
  String call(Callable<String> snippet) throws ExecutionException, InterruptedException {
    if (Thread.currentThread() == running) {
      // A snippet is evaluating others, as a magic does.
      FutureTask<String> nested = new FutureTask<>(snippet);
      nested.run();
      return nested.get();
    }
    Future<String> result =
        executor.submit(
            () -> {
              Thread.currentThread().setContextClassLoader(loader);
              running = Thread.currentThread();
              return withReserve(snippet);
            });
    try {
      int polls = 0;
      while (polls < POLLS_TO_STOP || isCancellingARun()) {
        try {
          return result.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException stillRunning) {
          polls += StopChecks.isStopping() ? 1 : 0;
        }
      }
    } finally {
      running = null;
    }
    // It is deep in a library that ignores interrupts, and will stop if it ever comes back.
    executor.shutdownNow();
    executor = start(loader);
    throw new ExecutionException(new StopChecks.Stop());
  }

  void stop() {
    Thread thread = running;
    if (thread != null) {
      StopChecks.stopping(true);
      thread.interrupt();
    }
  }

  @Override
  public void close() {
    executor.shutdownNow();
  }

  private String withReserve(Callable<String> snippet) throws Exception {
    try {
      String value = snippet.call();
      refill();
      return value;
    } catch (Exception | OutOfMemoryError e) {
      if (e instanceof OutOfMemoryError || e.getCause() instanceof OutOfMemoryError) {
        reserve = null;
      }
      throw e;
    }
  }

  private void refill() {
    if (reserve == null && !hasRoom()) {
      // What the user has let go still counts as used.
      System.gc();
    }
    if (reserve == null && hasRoom()) {
      reserve = new byte[RESERVE_BYTES];
    }
  }

  private static long heap() {
    return Runtime.getRuntime().maxMemory();
  }

  private static boolean hasRoom() {
    Runtime heap = Runtime.getRuntime();
    return heap.maxMemory() - heap.totalMemory() + heap.freeMemory() > 4L * RESERVE_BYTES;
  }

  /** Until then the runner has the pipeline's graph, so no other snippet may start. */
  private boolean isCancellingARun() {
    Thread thread = running;
    return thread != null
        && Arrays.stream(thread.getStackTrace())
            .anyMatch(
                frame ->
                    frame
                        .getClassName()
                        .matches(
                            "dev\\.beamlab\\.(session\\.runs\\.|remote\\.(RemoteLooks|Submissions)).*"));
  }

  private static ExecutorService start(ClassLoader loader) {
    return Executors.newSingleThreadExecutor(
        work -> {
          Thread thread = new Thread(work, "main");
          thread.setDaemon(true);
          thread.setContextClassLoader(loader);
          return thread;
        });
  }
}
