package dev.beamlab.session.runs;

import dev.beamlab.engine.Tap;
import dev.beamlab.session.cache.Caches;
import dev.beamlab.session.cache.Spool;
import dev.beamlab.session.code.Holders;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.text.Text;
import dev.beamlab.session.view.Description;
import dev.beamlab.session.view.Layout;
import dev.beamlab.session.view.Preview;
import dev.beamlab.session.view.Profile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.EmptyMatchTreatment;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.commons.io.FileUtils;

/** The ways to look at a collection. Each gives a value and draws nothing. */
public final class Looks {
  private static final Duration STREAM_LIMIT = Duration.ofSeconds(10);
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

  public <T> Preview preview(PCollection<T> collection, int rows) {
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
    runs.check(collection);
    Gathering<T> first = new Gathering<>("take");
    return gather(collection, first, Tap.first(count, first.part(0)));
  }

  public <T> List<T> collect(PCollection<T> collection) {
    runs.check(collection);
    requireEnd("collect", collection);
    Gathering<T> all = new Gathering<>("collect");
    return gather(collection, all, Tap.all(all::part));
  }

  public <T> Description describe(PCollection<T> collection) {
    runs.check(collection);
    Survey<T> survey = new Survey<>(collection);
    if (isBounded(collection)) {
      look(collection, Tap.all(survey::part));
    }
    return survey.description();
  }

  public <T> Profile profile(PCollection<T> collection) {
    runs.check(collection);
    Tap<T> discard = Tap.all(part -> element -> {});
    return Profiles.of(
        runs.look(collection, discard, Runs.looking().withProfile(true), limit(collection)));
  }

  public <T> void cache(PCollection<T> collection) {
    runs.check(collection);
    requireEnd("cache", collection);
    suggestedCache = true;
    String name = holders.nameOf(collection).orElse("step " + Runs.stepOf(collection));
    Spool<T> spool = new Spool<>(collection, directory);
    caches.keep(
        collection,
        name,
        spool,
        files -> runs.watchingFiles(files::reading, () -> look(collection, Tap.all(spool::part))));
    screen.notice(
        String.format(
            "Cached %s: %s, %s.",
            name,
            Text.count(spool.elements(), "element"),
            FileUtils.byteCountToDisplaySize(spool.bytes())));
  }

  private <T> List<T> gather(PCollection<T> collection, Gathering<T> gathering, Tap<T> tap) {
    try {
      look(collection, tap);
    } catch (SessionError failure) {
      throw failure.isOutOfMemory() ? gathering.refusal() : failure;
    }
    return gathering.elements();
  }

  private <T> void look(PCollection<T> collection, Tap<T> tap) {
    Runs.Outcome outcome = runs.look(collection, tap, Runs.looking(), limit(collection));
    if (outcome.result().getState() == PipelineResult.State.CANCELLED) {
      screen.notice("Stopped watching the stream after " + STREAM_LIMIT.toSeconds() + " s.");
    } else if (!suggestedCache && isBounded(collection) && outcome.time().compareTo(SLOW) > 0) {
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

  private static void requireEnd(String verb, PCollection<?> collection) {
    if (!isBounded(collection)) {
      throw new SessionError(
          verb + " needs a collection that ends, and this one is a stream.",
          "Use take(pc, n) or show(pc).");
    }
  }

  private static Duration limit(PCollection<?> collection) {
    return isBounded(collection) ? Runs.NO_LIMIT : STREAM_LIMIT;
  }

  private static boolean isBounded(PCollection<?> collection) {
    return collection.isBounded() == PCollection.IsBounded.BOUNDED;
  }
}
