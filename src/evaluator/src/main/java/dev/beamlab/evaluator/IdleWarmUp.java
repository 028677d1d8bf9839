package dev.beamlab.evaluator;

import dev.beamlab.code.Workspace;
import dev.beamlab.session.Kit;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor.DiscardPolicy;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.jshell.JShell;
import jdk.jshell.execution.DirectExecutionControl;
import jdk.jshell.spi.ExecutionControl;
import org.jspecify.annotations.Nullable;

/**
 * Warms javac while a new session waits for its user, by compiling usual Beam in a JShell of its
 * own. None of that is run.
 */
final class IdleWarmUp implements AutoCloseable {
  /** Longer than the gap between the snippets of a script or a cell. */
  private static final long IDLE_MILLIS = 400;

  /** After this many the user's own have done the job. */
  private static final int NEW_FOR_SNIPPETS = 8;

  private static final long SMALL_HEAP = 512 << 20;
  private static final int ROUNDS = 4;
  private static final List<String> SNIPPETS =
      List.of(
          "var p# = Pipeline.create();",
          "var words# = p#.apply(\"Words\", Create.of(\"owl\", \"finch\"));",
          "var sizes# = words#.apply(MapElements.into(TypeDescriptors.integers()).via(w -> w.length()));",
          "show(sizes#.apply(Count.perElement()))",
          "class Fn# extends DoFn<String, KV<String, Long>> { @ProcessElement public void"
              + " process(ProcessContext c) { c.output(KV.of(c.element() + #, 1L)); } }");

  private final Workspace workspace;
  private final ScheduledThreadPoolExecutor spare =
      new ScheduledThreadPoolExecutor(1, IdleWarmUp::daemon, new DiscardPolicy());
  private final AtomicInteger interruptions = new AtomicInteger();
  private @Nullable JShell shell;
  private int done;

  IdleWarmUp(Workspace workspace) {
    this.workspace = workspace;
  }

  /** A snippet of the user's starts. */
  void pause() {
    if (interruptions.incrementAndGet() > NEW_FOR_SNIPPETS) {
      close();
    }
  }

  /** It has ended. */
  void resume() {
    int since = interruptions.get();
    var unused = spare.schedule(() -> goOn(since), IDLE_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    interruptions.incrementAndGet();
    spare.execute(this::release);
    spare.shutdown();
  }

  private void goOn(int since) {
    while (interruptions.get() == since && done < ROUNDS * SNIPPETS.size()) {
      if (shell == null) {
        shell = QuickStart.shell(new NothingRuns(), workspace);
        FewerPasses.enterImports(shell, Kit.imports());
      }
      String round = String.valueOf(done / SNIPPETS.size());
      shell.eval(SNIPPETS.get(done++ % SNIPPETS.size()).replace("#", round));
    }
    if (done == ROUNDS * SNIPPETS.size() && interruptions.get() == since) {
      release();
      collectGarbage();
      close();
    }
  }

  /**
   * Otherwise the user's first look would pay for it. A heap that holds their data is left alone.
   */
  private static void collectGarbage() {
    Runtime heap = Runtime.getRuntime();
    if (heap.totalMemory() - heap.freeMemory() < SMALL_HEAP) {
      System.gc();
    }
  }

  private void release() {
    if (shell != null) {
      shell.close();
      shell = null;
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(null, work, "beamlab-idle", 0, false);
    thread.setDaemon(true);
    return thread;
  }

  private static final class NothingRuns extends DirectExecutionControl {
    @Override
    public void load(ExecutionControl.ClassBytecodes[] classes) {
      for (ExecutionControl.ClassBytecodes type : classes) {
        StopChecks.weave(type.bytecodes());
      }
    }

    @Override
    public String invoke(String className, String method) {
      return "";
    }
  }
}
