package dev.beamlab.library.sources;

import static java.util.Collections.frequency;
import static org.apache.commons.lang3.Validate.isTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;

/** Reads each of several places into a collection of its own, by a step with the same name. */
public final class NamedSources<T> extends VariableShape<NamedCollections<T>> {

  /** Beyond this a graph is too large for Dataflow, and too slow to build for anything else. */
  private static final int MAX_SOURCES = 1000;

  private final transient Supplier<Map<String, String>> places;
  private final transient Function<String, ? extends PTransform<PBegin, PCollection<T>>> reader;

  private NamedSources(
      String name,
      Supplier<Map<String, String>> places,
      Function<String, ? extends PTransform<PBegin, PCollection<T>>> reader) {
    super(name);
    this.places = places;
    this.reader = reader;
  }

  public static NamedSources<String> ofPatterns(List<String> patterns) {
    Map<String, String> places = named(patterns, UnaryOperator.identity());
    return new NamedSources<>("Sources.Files", () -> places, FileLines::read);
  }

  public static NamedSources<String> ofPatterns(Map<String, String> patternsByName) {
    Map<String, String> places = new TreeMap<>(patternsByName);
    return new NamedSources<>("Sources.Files", () -> places, FileLines::read);
  }

  public static NamedSources<String> perFile(String pattern) {
    return new NamedSources<>("Sources.PerFile", () -> filesByName(pattern), FileLines::read);
  }

  /** Paths whose last parts are equal, as in two projects, are named in full. */
  public static NamedSources<String> ofPubsub(String kind, List<String> paths) {
    UnaryOperator<String> last = path -> PubsubPaths.name(path, kind);
    List<String> names = paths.stream().map(last).toList();
    Map<String, String> places =
        named(paths, path -> frequency(names, last.apply(path)) == 1 ? last.apply(path) : path);
    String step = kind.equals("topics") ? "Sources.Topics" : "Sources.Subscriptions";
    return new NamedSources<>(
        step, () -> places, path -> PubsubRead.strings(PubsubPaths.checked(path)));
  }

  /** Reads each place with another transform, as in {@code readWith(Tables::readCsv)}. */
  public <U> NamedSources<U> readWith(
      Function<String, ? extends PTransform<PBegin, PCollection<U>>> reader) {
    return new NamedSources<>(getName(), places, reader);
  }

  @Override
  NamedCollections<T> shape(PBegin input) {
    Map<String, String> byName = places.get();
    if (byName.isEmpty() || byName.size() > MAX_SOURCES) {
      throw new IllegalArgumentException(
          String.format(
              "%s takes from 1 to %d sources, and has %d. For more files than that, use"
                  + " Sources.lines(pattern).withFileNames().",
              getName(), MAX_SOURCES, byName.size()));
    }
    Map<String, PCollection<T>> collections = new LinkedHashMap<>();
    byName.forEach((name, place) -> collections.put(name, input.apply(name, reader.apply(place))));
    return new NamedCollections<>(input.getPipeline(), collections);
  }

  private static Map<String, String> named(List<String> places, UnaryOperator<String> naming) {
    Map<String, String> named = new LinkedHashMap<>();
    for (String place : places) {
      boolean isNew = named.put(naming.apply(place), place) == null;
      isTrue(isNew, place + " is listed twice. List each source once.");
    }
    return named;
  }

  private static Map<String, String> filesByName(String pattern) {
    try {
      String root = Patterns.fixedDirectory(pattern);
      Map<String, String> files = new LinkedHashMap<>();
      for (Metadata file : Patterns.matchSome(pattern)) {
        String path = file.resourceId().toString();
        if (!file.resourceId().isDirectory()) {
          files.put(path.startsWith(root) ? path.substring(root.length()) : path, path);
        }
      }
      if (files.isEmpty()) {
        throw new IllegalArgumentException(
            pattern + " is a directory. Use a pattern for the files in it, ending in /* or /**.");
      }
      return files;
    } catch (IOException e) {
      throw new UncheckedIOException(pattern + " cannot be matched: " + e.getMessage(), e);
    }
  }
}
