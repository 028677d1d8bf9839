package dev.beamlab.library;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.ElementText;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Prints each element on a line, and passes the collection through with its coder, windows and
 * timestamps.
 *
 * <pre>{@code
 * words.apply(Print.elements().withPrefix("word: ").withLimit(10)).apply(Count.perElement());
 * }</pre>
 *
 * <p>Lines appear where the step runs, which on a cluster is in the workers' logs.
 */
public final class Print {
  private Print() {}

  /** Prints every element to standard output. */
  public static <T> Elements<T> elements() {
    return new Elements<>(Settings.DEFAULT);
  }

  private record Settings(String prefix, long limit, boolean windows, @Nullable String logger)
      implements Serializable {
    static final long NO_LIMIT = Long.MAX_VALUE;
    static final Settings DEFAULT = new Settings("", NO_LIMIT, false, null);
  }

  /**
   * The transform. Each method takes a new type variable, because Java infers the element type only
   * for the last call of a chain.
   */
  public static final class Elements<T>
      extends PTransform<PCollection<? extends T>, PCollection<T>> {

    private final Settings settings;

    private Elements(Settings settings) {
      super("Print");
      this.settings = settings;
    }

    /** Starts each line with this text. */
    public <U> Elements<U> withPrefix(String prefix) {
      return new Elements<>(
          new Settings(prefix, settings.limit(), settings.windows(), settings.logger()));
    }

    /** Prints at most this many elements in each worker process. All still pass through. */
    public <U> Elements<U> withLimit(long limit) {
      if (limit < 0) {
        throw new IllegalArgumentException("The limit must be 0 or more, not " + limit + ".");
      }
      return new Elements<>(
          new Settings(settings.prefix(), limit, settings.windows(), settings.logger()));
    }

    /** Adds each element's timestamp, window and pane. */
    public <U> Elements<U> withWindows() {
      return new Elements<>(
          new Settings(settings.prefix(), settings.limit(), true, settings.logger()));
    }

    /** Writes to the SLF4J logger of this name, at INFO, in place of standard output. */
    public <U> Elements<U> withLogger(String logger) {
      return new Elements<>(
          new Settings(settings.prefix(), settings.limit(), settings.windows(), logger));
    }

    /** The DoFn that does the printing, with these settings, for use with {@code ParDo.of}. */
    public <U> PrintFn<U> fn() {
      return new PrintFn<>(settings);
    }

    @Override
    @SuppressWarnings("unchecked") // A PCollection is only ever read.
    public PCollection<T> expand(PCollection<? extends T> input) {
      PCollection<T> elements = (PCollection<T>) input;
      return elements.apply("Print", ParDo.of(this.<T>fn())).setCoder(elements.getCoder());
    }
  }

  /** Prints each element and outputs it again. */
  public static final class PrintFn<T> extends DoFn<T, T> {

    private final Settings settings;
    private final @Nullable SharedLimit limit;

    /** Prints every element to standard output. For other settings see {@link Elements#fn}. */
    public PrintFn() {
      this(Settings.DEFAULT);
    }

    private PrintFn(Settings settings) {
      this.settings = settings;
      this.limit = settings.limit() == Settings.NO_LIMIT ? null : new SharedLimit(settings.limit());
    }

    @Setup
    public void setUp() {
      if (limit != null) {
        limit.open();
      }
    }

    @ProcessElement
    public void process(
        @Element T element,
        @Timestamp Instant timestamp,
        BoundedWindow window,
        PaneInfo pane,
        OutputReceiver<T> out) {
      if (limit == null || limit.tryTake()) {
        String line = settings.prefix() + ElementText.of(element);
        if (settings.windows()) {
          line += "  " + position(timestamp, window, pane);
        }
        if (settings.logger() == null) {
          System.out.println(line);
        } else {
          LoggerFactory.getLogger(settings.logger()).info("{}", line);
        }
      }
      out.output(element);
    }

    /** Where an element stands in time. */
    private static String position(Instant timestamp, BoundedWindow window, PaneInfo pane) {
      return "(at %s, in %s%s)"
          .formatted(
              time(timestamp),
              window instanceof GlobalWindow ? "the global window" : window,
              pane.isUnknown() ? "" : ", pane " + pane.getIndex() + " " + pane.getTiming());
    }

    private static String time(Instant timestamp) {
      if (!timestamp.isAfter(BoundedWindow.TIMESTAMP_MIN_VALUE)) {
        return "the start of time";
      }
      return timestamp.isBefore(GlobalWindow.INSTANCE.maxTimestamp())
          ? timestamp.toString()
          : "the end of time";
    }

    @Teardown
    public void tearDown() {
      if (limit != null) {
        limit.close();
      }
    }
  }

  /**
   * A count shared by all the copies that a runner makes of one DoFn in this JVM. It starts again
   * once every copy is torn down, so each run of a pipeline has the whole limit.
   */
  private static final class SharedLimit implements Serializable {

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
}
