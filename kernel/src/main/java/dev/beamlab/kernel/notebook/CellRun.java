package dev.beamlab.kernel.notebook;

import dev.beamlab.evaluator.Evaluator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import jdk.jshell.Snippet;
import jdk.jshell.Snippet.SubKind;
import org.jspecify.annotations.Nullable;

/** The state of one run of one cell. */
final class CellRun implements Evaluator.Cell {
  /** Takes an expression's value and its source. */
  interface Taker extends BiConsumer<@Nullable Object, String> {
    Taker NONE = (value, source) -> {};
  }

  private static final Set<SubKind> EXPRESSIONS =
      Set.of(
          SubKind.TEMP_VAR_EXPRESSION_SUBKIND,
          SubKind.VAR_VALUE_SUBKIND,
          SubKind.OTHER_EXPRESSION_SUBKIND);

  /** Declarations to look at again when the cell ends, since a later line may mend them. */
  final Set<Snippet> unresolved = new LinkedHashSet<>();

  final Set<Snippet> reset = new LinkedHashSet<>();

  private final Streams streams;
  private final Evaluator evaluator;
  private volatile Taker taker = Taker.NONE;
  private volatile boolean interrupted;
  private volatile @Nullable Thread thread;

  private long nanos;

  CellRun(Streams streams, Evaluator evaluator) {
    this.streams = streams;
    this.evaluator = evaluator;
  }

  /** Says who gets the next snippet's value, if it is an expression. */
  void expect(Taker next) {
    taker = next;
  }

  void interrupt() {
    interrupted = true;
    evaluator.stop();
  }

  boolean isInterrupted() {
    return interrupted;
  }

  boolean isThisThread() {
    return Thread.currentThread().equals(thread);
  }

  /** The time spent so far in snippets that have ended, without compiling them. */
  long nanos() {
    return nanos;
  }

  @Override
  public void run(Snippet snippet, String holder, Callable<@Nullable Object> code)
      throws Exception {
    Taker mine = taker;
    thread = Thread.currentThread();
    streams.claim(holder);
    if (interrupted) {
      // It came while the snippet was being compiled.
      evaluator.stop();
    }
    long before = nanos;
    long start = System.nanoTime();
    Object value = code.call();
    nanos = before + System.nanoTime() - start;
    if (EXPRESSIONS.contains(snippet.subKind())) {
      mine.accept(value, snippet.source());
    }
  }
}
