package dev.beamlab.session.runs;

import dev.beamlab.code.Holders;
import dev.beamlab.engine.Tap;
import dev.beamlab.session.cache.CacheFile;
import dev.beamlab.session.cache.Caches;
import dev.beamlab.session.charts.Charting;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.views.Description;
import dev.beamlab.views.Layout;
import dev.beamlab.views.Preview;
import dev.beamlab.views.Profile;
import dev.beamlab.views.View;
import dev.beamlab.views.text.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.EmptyMatchTreatment;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.commons.io.FileUtils;

/** The ways to look at a collection. Those at a stream are left to {@link Watches}. */
public final class Looks {
  private static final Duration SLOW = Duration.ofSeconds(2);

  private final Runs runs;
  private final Holders holders;
  private final Screen screen;
  private final Caches caches;
  private final Path directory;
  private boolean suggestedCache;

  public Looks(Runs runs, Holders holders, Screen screen, Caches caches, Path directory) {
    this.runs = runs;
    this.holders = holders;
    this.screen = screen;
    this.caches = caches;
    this.directory = directory;
  }

  /** Made on demand, so that a session with no streams never loads it. */
  public Watches watches() {
    return new Watches(runs, holders, screen, caches);
  }

  public void show(PCollection<?> collection, int rows) {
    if (isStream(collection)) {
      watches().show(collection, OptionalInt.of(rows), limit(collection));
    } else {
      screen.display(preview(collection, rows));
    }
  }

  private <T> Preview preview(PCollection<T> collection, int rows) {
    runs.check(collection);
    List<WindowedValue<T>> first = new ArrayList<>();
    Set<String> patterns = ConcurrentHashMap.newKeySet();
    // One more than is shown tells whether there are more.
    runs.watchingFiles(patterns::addAll, () -> look(collection, Tap.first(rows + 1L, first::add)));
    if (first.isEmpty()) {
      patterns.stream()
          .filter(Looks::matchesNothing)
          .sorted()
          .limit(5)
          .forEach(pattern -> screen.notice("No file matches " + Text.safe(pattern)));
    }
    return new Layout(collection.getCoder())
        .preview(first.subList(0, Math.min(rows, first.size())), first.size() > rows);
  }

  public <T> List<T> take(PCollection<T> collection, int count) {
    if (isStream(collection)) {
      return watches().take("take", collection, count, limit(collection));
    }
    runs.check(collection);
    GatheredElements<T> first = new GatheredElements<>("take");
    return first.during(() -> look(collection, Tap.first(count, first.part(0))));
  }

  public <T> List<T> collect(PCollection<T> collection) {
    if (isStream(collection)) {
      if (!watches().ends(collection)) {
        throw new SessionError(
            "collect needs a collection that ends, and this one is a stream.",
            "Give it a limit: take(pc, n), or take(pc, Duration.standardSeconds(30)).");
      }
      return watches().take("collect", collection, Long.MAX_VALUE, Runs.NO_LIMIT);
    }
    runs.check(collection);
    GatheredElements<T> all = new GatheredElements<>("collect");
    return all.during(() -> look(collection, Tap.all(all::part)));
  }

  public <T> Description describe(PCollection<T> collection) {
    runs.check(collection);
    Describer<T> survey = new Describer<>(collection);
    boolean ends = !isStream(collection) || watches().ends(collection);
    if (ends) {
      look(collection, Tap.all(survey::part));
    }
    return survey.description(ends);
  }

  /** The words are a kind of chart, or column names, or both, or nothing. */
  public <T> View chart(PCollection<T> collection, List<String> words) {
    runs.check(collection);
    Charting<T> charting = new Charting<>(collection.getCoder(), words);
    Tap<T> tap = Tap.all(part -> charting);
    if (isStream(collection)) {
      watches().feed(collection, tap, limit(collection), charting::isEmpty);
    } else {
      look(collection, tap);
    }
    return charting.view();
  }

  public <T> Profile profile(PCollection<T> collection) {
    runs.check(collection);
    Tap<T> discard = Tap.all(part -> element -> {});
    return new Profiles(
            runs.look(collection, discard, Runs.looking().withProfile(true), limit(collection)))
        .view();
  }

  public <T> void cache(PCollection<T> collection) {
    runs.check(collection);
    if (isStream(collection)) {
      throw new SessionError(
          "cache needs a collection that ends, and this one is a stream.",
          "Record it for a while: cache(pc, Duration.standardSeconds(30)).");
    }
    suggestedCache = true;
    String name = holders.nameOf(collection).orElse("step " + Runs.stepOf(collection));
    CacheFile<T> spool = new CacheFile<>(collection, directory);
    caches.keep(
        collection,
        name,
        spool,
        files -> runs.watchingFiles(files::reading, () -> look(collection, Tap.all(spool::part))));
    String size = FileUtils.byteCountToDisplaySize(spool.bytes());
    screen.notice(
        "Cached " + name + ": " + Text.count(spool.elements(), "element") + ", " + size + ".");
  }

  private <T> void look(PCollection<T> collection, Tap<T> tap) {
    Runs.Outcome outcome = runs.look(collection, tap, Runs.looking(), Runs.NO_LIMIT);
    if (!suggestedCache && !isStream(collection) && outcome.time().compareTo(SLOW) > 0) {
      suggestedCache = true;
      screen.notice(
          String.format(
              Locale.ROOT,
              "That took %.1f s. cache(%s) keeps the result for later looks.",
              outcome.time().toMillis() / 1e3,
              holders.nameOf(collection).orElse("...")));
    }
  }

  private static boolean matchesNothing(String pattern) {
    try {
      return FileSystems.match(pattern, EmptyMatchTreatment.ALLOW).metadata().isEmpty();
    } catch (IOException e) {
      return false;
    }
  }

  private Duration limit(PCollection<?> collection) {
    return isStream(collection) ? watches().usualLimit(collection) : Runs.NO_LIMIT;
  }

  public static boolean isStream(PCollection<?> collection) {
    return collection.isBounded() == PCollection.IsBounded.UNBOUNDED;
  }
}
