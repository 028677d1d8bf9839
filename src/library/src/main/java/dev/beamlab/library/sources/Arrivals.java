package dev.beamlab.library.sources;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Values;
import org.apache.beam.sdk.transforms.Watch;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The path of each file that arrives, once for each version of it: unbounded, in the global window,
 * and timestamped with its arrival. Names with a part that starts with a dot are passed over, since
 * Beam and other writers keep unfinished files under such names.
 */
public abstract class Arrivals extends PTransform<PBegin, PCollection<String>> {

  private Arrivals(String name) {
    super(name);
  }

  public static Arrivals notifiedBy(List<String> subscriptions) {
    List<String> paths = some(subscriptions, "subscription");
    return new Arrivals("Sources.Arrivals") {
      @Override
      PCollection<KV<String, String>> versions(PBegin input) {
        PCollectionList<KV<String, String>> each = PCollectionList.empty(input.getPipeline());
        for (String path : paths) {
          each = each.and(input.apply(path, PubsubRead.notifications(PubsubPaths.checked(path))));
        }
        return each.size() == 1 ? each.get(0) : each.apply("Merge", Flatten.pCollections());
      }
    };
  }

  public static Watching watching(List<String> directories) {
    return new Watching(some(directories, "directory"), Polling.DEFAULT);
  }

  /** Each file's path and version, perhaps more than once. */
  abstract PCollection<KV<String, String>> versions(PBegin input);

  @Override
  public final PCollection<String> expand(PBegin input) {
    return versions(input).apply("DropRepeats", ParDo.of(new DropRepeats()));
  }

  /** The test also keeps ".." in an object's name from leading out of a directory. */
  static boolean isVisibleFile(String relativePath) {
    String path = "/" + relativePath.replace('\\', '/');
    return !path.contains("/.") && !path.startsWith("//") && !path.endsWith("/");
  }

  private static List<String> some(List<String> places, String kind) {
    if (places.isEmpty()) {
      throw new IllegalArgumentException("Name at least one " + kind + ".");
    }
    return places.stream().distinct().toList();
  }

  /** Arrivals found by listing directories, at any depth. */
  public static final class Watching extends Arrivals {

    private final List<String> directories;
    private final Polling polling;

    Watching(List<String> directories, Polling polling) {
      super("Sources.Watch");
      this.directories = directories;
      this.polling = polling;
    }

    /**
     * Lists this often, and takes a file once it has been unchanged for as long. Each listing of a
     * bucket is billed, so while nothing changes there they slow to one a minute.
     */
    public Watching every(Duration interval) {
      return every(interval, Polling.DEFAULT.slowest());
    }

    /** The same, with the longest time between two listings of a bucket. */
    public Watching every(Duration interval, Duration slowest) {
      return new Watching(directories, polling.every(interval, slowest));
    }

    /** Ends once nothing has arrived for so long. */
    public Watching untilQuietFor(Duration quiet) {
      return new Watching(directories, polling.untilQuietFor(quiet));
    }

    @Override
    PCollection<KV<String, String>> versions(PBegin input) {
      List<String> roots = directories.stream().map(Patterns::directory).toList();
      Duration quiet = polling.quiet();
      boolean billed = roots.stream().anyMatch(root -> root.contains("://"));
      Duration pause = billed ? polling.longestPause() : Duration.ZERO;
      Watch.Growth<String, KV<String, String>, KV<String, String>> watch =
          Watch.growthOf(new Listing(roots, polling.interval(), pause))
              .withPollInterval(polling.interval())
              .withOutputCoder(KvCoder.of(StringUtf8Coder.of(), StringUtf8Coder.of()))
              .withTerminationPerInput(
                  quiet == null
                      ? Watch.Growth.never()
                      : Watch.Growth.afterTimeSinceNewOutput(quiet.plus(pause)));
      return input
          .apply("Start", Create.of(""))
          .apply("List", watch)
          .apply("Files", Values.create())
          .apply("DropStart", Filter.by(file -> !file.getKey().isEmpty()));
    }
  }

  private static final class Listing extends Watch.Growth.PollFn<String, KV<String, String>> {

    private final List<String> roots;
    private final Duration settling;
    private final Duration longestPause;

    /** A new instance lists at once, so nothing is lost with it. */
    private transient @Nullable Backoff backoff;

    Listing(List<String> roots, Duration settling, Duration longestPause) {
      this.longestPause = longestPause;
      this.roots = roots;
      this.settling = settling;
    }

    @Override
    public Watch.Growth.PollResult<KV<String, String>> apply(String unused, Context context)
        throws IOException {
      Instant now = Instant.now();
      // Beam starts its count of quiet time only at the first output, so there always is one.
      List<KV<String, String>> files = new ArrayList<>(List.of(KV.of("", "")));
      backoff = backoff == null ? new Backoff(longestPause) : backoff;
      if (!backoff.isDue(now)) {
        return Watch.Growth.PollResult.incomplete(now, files).withWatermark(now);
      }
      long digest = 0;
      for (String root : roots) {
        for (Metadata file : Patterns.match(root + "**")) {
          String path = file.resourceId().toString();
          digest = digest * 31 + Objects.hash(path, file.lastModifiedMillis(), file.sizeBytes());
          long age = Math.abs(now.getMillis() - file.lastModifiedMillis());
          if (age >= settling.getMillis() && isVisibleFile(path.substring(root.length()))) {
            files.add(KV.of(path, file.lastModifiedMillis() + "/" + file.sizeBytes()));
          }
        }
      }
      // A file that has settled is news too.
      backoff.listed(now, digest + files.size());
      return Watch.Growth.PollResult.incomplete(now, files).withWatermark(now);
    }
  }

  /** Pauses for a quarter of the time since a listing last differed from the one before. */
  static final class Backoff {
    private final long longestPause;
    private long digest;
    private long changed = -1;
    private long due;

    Backoff(Duration longestPause) {
      this.longestPause = longestPause.getMillis();
    }

    boolean isDue(Instant now) {
      return now.getMillis() >= due;
    }

    void listed(Instant now, long newDigest) {
      if (changed < 0 || newDigest != digest) {
        changed = now.getMillis();
        digest = newDigest;
      }
      due = now.getMillis() + Math.min(longestPause, (now.getMillis() - changed) / 4);
    }
  }

  /** Keyed by path, so a runner also handles the versions of one file one after another. */
  @SuppressWarnings({
    "unused",
    "EffectivelyPrivate"
  }) // Beam finds the state and the timer by reflection.
  private static final class DropRepeats extends DoFn<KV<String, String>, String> {

    /** Pub/Sub keeps a message for seven days by default. */
    private static final Duration MEMORY = Duration.standardDays(7);

    private final Counter repeats = Metrics.counter(Arrivals.class, "repeatedNotifications");

    @StateId("last")
    private final StateSpec<ValueState<String>> lastSpec = StateSpecs.value(StringUtf8Coder.of());

    @TimerId("forget")
    private final TimerSpec forgetSpec = TimerSpecs.timer(TimeDomain.EVENT_TIME);

    @ProcessElement
    public void process(
        @Element KV<String, String> file,
        @Timestamp Instant arrival,
        @StateId("last") ValueState<String> last,
        @TimerId("forget") Timer forget,
        OutputReceiver<String> out) {
      if (!file.getValue().isEmpty() && file.getValue().equals(last.read())) {
        repeats.inc();
        return;
      }
      last.write(file.getValue());
      forget.set(arrival.plus(MEMORY));
      out.output(file.getKey());
    }

    @OnTimer("forget")
    public void forget(@StateId("last") ValueState<String> last) {
      last.clear();
    }
  }

  /** How often directories are listed, and after how long with nothing new the watching ends. */
  record Polling(Duration interval, Duration slowest, @Nullable Duration quiet)
      implements Serializable {
    static final Polling DEFAULT =
        new Polling(Duration.standardSeconds(1), Duration.standardMinutes(1), null);

    Polling every(Duration newInterval, Duration newSlowest) {
      if (newInterval.getMillis() <= 0) {
        throw new IllegalArgumentException(
            "The interval must be positive, not " + newInterval + ".");
      }
      return new Polling(newInterval, newSlowest, quiet);
    }

    Polling untilQuietFor(Duration newQuiet) {
      return new Polling(interval, slowest, newQuiet);
    }

    /** The watching goes on for this much past its quiet time, so that no pause hides a file. */
    Duration longestPause() {
      Duration end = quiet();
      long most = Math.min(slowest.getMillis(), end == null ? Long.MAX_VALUE : end.getMillis() / 4);
      return most > interval.getMillis() ? Duration.millis(most) : Duration.ZERO;
    }

    /** A new file takes up to two intervals to be seen, so a shorter quiet time would miss it. */
    @Override
    public @Nullable Duration quiet() {
      Duration least = interval.multipliedBy(3);
      return quiet == null || quiet.isLongerThan(least) ? quiet : least;
    }
  }
}
