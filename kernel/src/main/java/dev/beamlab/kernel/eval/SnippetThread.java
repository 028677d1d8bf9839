package dev.beamlab.kernel.eval;

import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The thread that runs snippets, apart from the host's own, so that it can be stopped or left. */
final class SnippetThread implements AutoCloseable {
  private static final long POLL_MILLIS = 50;
  private static final int POLLS_TO_STOP = 12;

  private final ClassLoader loader;
  private ExecutorService executor;
  private volatile @Nullable Thread running;

  SnippetThread(ClassLoader loader) {
    this.loader = loader;
    this.executor = start(loader);
  }

  /** Waits for {@code snippet}; its failure, or a {@link Guard.Stop}, is the cause of the throw. */
  String call(Callable<String> snippet) throws ExecutionException, InterruptedException {
    Future<String> result =
        executor.submit(
            () -> {
              Thread.currentThread().setContextClassLoader(loader);
              running = Thread.currentThread();
              return snippet.call();
            });
    try {
      int polls = 0;
      while (polls < POLLS_TO_STOP || isCancellingARun()) {
        try {
          return result.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException stillRunning) {
          polls += Guard.isStopping() ? 1 : 0;
        }
      }
    } finally {
      running = null;
    }
    // It is deep in a library that ignores interrupts, and will stop if it ever comes back.
    executor.shutdownNow();
    executor = start(loader);
    throw new ExecutionException(new Guard.Stop());
  }

  void stop() {
    Thread thread = running;
    if (thread != null) {
      Guard.stopping(true);
      thread.interrupt();
    }
  }

  @Override
  public void close() {
    executor.shutdownNow();
  }

  /** Until then the runner has the pipeline's graph, so no other snippet may start. */
  private boolean isCancellingARun() {
    Thread thread = running;
    return thread != null
        && Arrays.stream(thread.getStackTrace())
            .anyMatch(frame -> frame.getClassName().startsWith("dev.beamlab.session.runs."));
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
