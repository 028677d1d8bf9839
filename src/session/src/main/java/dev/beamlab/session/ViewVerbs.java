package dev.beamlab.session;

import static dev.beamlab.session.Arguments.atLeastZero;
import static dev.beamlab.session.Arguments.given;

import dev.beamlab.library.sources.Events;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.runs.Watches;
import dev.beamlab.views.Picture;
import dev.beamlab.views.StepGraph;
import dev.beamlab.views.html.HtmlViews;
import dev.beamlab.views.text.Dot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Duration;

/** What users type to draw data and to watch streams. No look acknowledges a message. */
public final class ViewVerbs {
  private ViewVerbs() {}

  /**
   * Plots all the elements, reduced as they are computed. Whatever is left out is chosen from the
   * data: {@code chart(pc)}, {@code chart(pc, "price")}, {@code chart(pc, "line", "day", "price")}.
   *
   * @param kindAndColumns "bar", "line", "scatter" or "histogram"; then x, y and series columns
   */
  public static void chart(PCollection<?> pc, String... kindAndColumns) {
    List<String> words = List.of(Arguments.allGiven("chart", kindAndColumns));
    Session session = Session.current();
    session.display(session.looks().chart(given("chart", pc), words));
  }

  /**
   * Draws event time against processing time for the last step that groups or keeps state: its
   * elements, windows, watermark, panes and dropped elements. An endless stream gets 10 seconds.
   */
  public static void timeline(PCollection<?> pc) {
    Session.current().remember(watches().timeline(given("timeline", pc), watches().usualLimit(pc)));
  }

  /** Draws the timeline of a stream for this long, as it grows. */
  public static void timeline(PCollection<?> pc, Duration limit) {
    Session.current().remember(watches().timeline(given("timeline", pc), time("timeline", limit)));
  }

  /** Watches a stream for this long, showing its latest 20 elements as they come. */
  public static void show(PCollection<?> pc, Duration limit) {
    watches().show(given("show", pc), OptionalInt.empty(), time("show", limit));
  }

  /** Shows a stream's first {@code n} elements as they come, waiting no longer than this. */
  public static void show(PCollection<?> pc, int n, Duration limit) {
    watches().show(given("show", pc), OptionalInt.of(Arguments.rows(n)), time("show", limit));
  }

  /** Returns all that a stream gives in this time. */
  public static <T> List<T> take(PCollection<T> pc, Duration limit) {
    return watches().take("take", given("take", pc), Long.MAX_VALUE, time("take", limit));
  }

  /** Returns a stream's first {@code n} elements, or as many as come in this time. */
  public static <T> List<T> take(PCollection<T> pc, int n, Duration limit) {
    return watches().take("take", given("take", pc), atLeastZero("take", n), time("take", limit));
  }

  /**
   * Records a stream for this long. Until {@code uncache(pc)}, whatever is built on it gets the
   * same elements, watermarks and processing times again, with no waiting.
   */
  public static <T> PCollection<T> cache(PCollection<T> pc, Duration limit) {
    PCollection<T> current = given("cache", pc);
    if (!Session.current().rebuilder().isRebuilding()) {
      watches().record(current, time("cache", limit));
    }
    return current;
  }

  /**
   * Starts a scripted stream: {@code p.apply(events().at("12:00:10", "owl").watermark("12:01"))}.
   */
  public static Events.Start events() {
    return new Events.Start();
  }

  /** Writes the last graph, chart or timeline to a .svg file, or the last graph to a .dot file. */
  public static void savePicture(String file) {
    String name = given("savePicture", file).toLowerCase(Locale.ROOT);
    Session session = Session.current();
    Picture picture = session.lastPicture().get();
    if (picture == null) {
      throw new SessionError(
          "There is no picture to save.", "First draw a graph, chart or timeline.");
    }
    String content;
    if (name.endsWith(".svg")) {
      content = HtmlViews.svg(picture);
    } else if (name.endsWith(".dot") && picture instanceof StepGraph graph) {
      content = Dot.of(graph);
    } else {
      throw new SessionError(
          "The last picture cannot be saved as " + file + ".",
          "End the name in .svg, or for a graph, in .svg or .dot.");
    }
    Path path = Path.of(file).toAbsolutePath();
    try {
      Files.createDirectories(path.resolveSibling(""));
      Files.writeString(path, content);
    } catch (IOException e) {
      throw new SessionError("Cannot write " + path + ": " + e, "Choose another place.");
    }
    session.notice("Saved " + path);
  }

  private static Watches watches() {
    return Session.current().looks().watches();
  }

  private static java.time.Duration time(String verb, Duration limit) {
    if (given(verb, limit).getMillis() <= 0) {
      throw new SessionError(
          verb + " was given no time to look.",
          "Give it more, as in Duration.standardSeconds(30).");
    }
    return java.time.Duration.ofMillis(limit.getMillis());
  }
}
