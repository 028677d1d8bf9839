package dev.beamlab.evaluator;

import dev.beamlab.bridge.Member;
import dev.beamlab.bridge.PrivateNames;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.jshell.SourceCodeAnalysis;

/** JShell's index of every class, which takes seconds of a core and serves only completion. */
public final class CompletionIndex {
  private static final PrivateNames ANALYSIS =
      new PrivateNames("jdk.jshell.SourceCodeAnalysisImpl");
  private static final Member<Void> SUSPEND = ANALYSIS.declare("", "void suspendIndexing()");
  private static final Member<Void> RESUME = ANALYSIS.declare("", "void resumeIndexing()");
  private static final Member<Void> AWAIT =
      ANALYSIS.declare("", "void waitBackgroundTaskFinished()");

  private CompletionIndex() {}

  /**
   * Holds up the indexing, where this JDK lets us.
   *
   * @return lets it go on, and may be run again
   */
  public static Runnable hold(SourceCodeAnalysis analysis) {
    AtomicBoolean held = new AtomicBoolean(ANALYSIS.allExist());
    if (held.get()) {
      SUSPEND.call(analysis);
    }
    return () -> {
      if (held.getAndSet(false)) {
        RESUME.call(analysis);
      }
    };
  }

  /** Waits until it is whole, where this JDK lets us. Nothing may be holding it. */
  public static void await(SourceCodeAnalysis analysis) {
    if (ANALYSIS.allExist()) {
      AWAIT.call(analysis);
    }
  }
}
