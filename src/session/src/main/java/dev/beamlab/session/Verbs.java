package dev.beamlab.session;

import static dev.beamlab.session.Arguments.DEFAULT_ROWS;
import static dev.beamlab.session.Arguments.atLeastZero;
import static dev.beamlab.session.Arguments.given;
import static dev.beamlab.session.Arguments.rows;
import static dev.beamlab.session.Arguments.stepOf;
import static dev.beamlab.session.Arguments.stepsOf;

import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.runs.Graphs;
import dev.beamlab.session.steps.History;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Prose;
import dev.beamlab.views.Types;
import dev.beamlab.views.View;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.POutput;

/**
 * What users type. A look runs only the steps that its collection needs, on FusedRunner, fires no
 * sink, and leaves the pipeline as it was.
 */
public final class Verbs {

  private Verbs() {}

  /** Shows the first 20 elements as a table, with windows and timestamps where they matter. */
  public static void show(PCollection<?> pc) {
    show(pc, DEFAULT_ROWS);
  }

  /** Shows the first {@code n} elements, reading no more than it must. */
  public static void show(PCollection<?> pc, int n) {
    Session.current().looks().show(given("show", pc), rows(n));
  }

  /** Returns every element. Refuses if they do not fit in memory. */
  public static <T> List<T> collect(PCollection<T> pc) {
    return Session.current().looks().collect(given("collect", pc));
  }

  /** Returns the first {@code n} elements, or all if there are fewer. */
  public static <T> List<T> take(PCollection<T> pc, int n) {
    return Session.current().looks().take(given("take", pc), atLeastZero("take", n));
  }

  /** Shows the type, coder, schema, boundedness and windowing, and statistics of each column. */
  public static void describe(PCollection<?> pc) {
    display(Session.current().looks().describe(given("describe", pc)));
  }

  /** Runs the collection's steps and shows elements and time for each, hot keys, and metrics. */
  public static void profile(PCollection<?> pc) {
    display(Session.current().looks().profile(given("profile", pc)));
  }

  /** Draws every step, with the composites of these names opened. */
  public static void graph(Pipeline p, String... open) {
    display(Graphs.of(whole(p), List.of(given("graph", open))));
  }

  /** Draws every step, with composites opened {@code depth} levels down. */
  public static void graph(Pipeline p, int depth) {
    display(Graphs.of(whole(p), atLeastZero("graph", depth)));
  }

  /** Draws the steps that a collection needs, with the composites of these names opened. */
  public static void graph(PCollection<?> pc, String... open) {
    display(Graphs.of(needs(pc), List.of(given("graph", open))));
  }

  /** Draws the steps that a collection needs, with composites opened {@code depth} levels down. */
  public static void graph(PCollection<?> pc, int depth) {
    display(Graphs.of(needs(pc), atLeastZero("graph", depth)));
  }

  /**
   * Runs the collection's steps now and keeps the result for later looks and for {@link #run}. It
   * is dropped when a step, code, variable or file that it came from changes.
   */
  public static <T> PCollection<T> cache(PCollection<T> pc) {
    PCollection<T> current = given("cache", pc);
    if (!Session.current().rebuilder().isRebuilding()) {
      Session.current().looks().cache(current);
    }
    return current;
  }

  /** Stops keeping a collection. */
  public static void uncache(PCollection<?> pc) {
    Session session = Session.current();
    boolean kept = session.caches().remove(given("uncache", pc));
    session.notice(kept ? "Dropped the cache." : "That collection is not cached.");
  }

  /** Runs the steps that gave these outputs, and no other sink, and names the files written. */
  public static void run(POutput... outputs) {
    List<Step> steps = stepsOf("run", outputs);
    Session.current().runs().write(steps);
  }

  /** Brings every out-of-date step and notebook output up to date. Runs no write. */
  public static void refresh() {
    Session.current().rebuilder().refresh();
    Session.current().screen().refresh();
  }

  /** Whether a notebook does {@link #refresh} after each cell. At first it does not. */
  public static void autoRefresh(boolean on) {
    Session.current().screen().refreshAlways(on);
  }

  /** Removes the step that gave this output, and every step built on it. */
  public static void drop(POutput output) {
    Step step = stepOf("drop", output);
    drop(History.of(output.getPipeline()), step);
  }

  /** Removes the step of this name, and every step built on it. */
  public static void drop(String name) {
    given("drop", name);
    List<History> holding =
        History.all().stream()
            .filter(history -> history.steps().stream().anyMatch(s -> s.name().equals(name)))
            .toList();
    if (holding.isEmpty() && Session.current().rebuilder().dropUnbuilt(name)) {
      Session.current().notice("Dropped \"" + name + "\".");
      return;
    } else if (holding.isEmpty()) {
      throw new SessionError("There is no step named \"" + name + "\".", "graph(p) lists them.");
    }
    History latest = holding.get(holding.size() - 1);
    latest.steps().stream().filter(s -> s.name().equals(name)).forEach(s -> drop(latest, s));
  }

  /** Shows the static type of an expression, given in quotes, without running it. */
  public static void typeOf(String expression) {
    Optional<String> type = Session.current().snippets().typeOf(given("typeOf", expression));
    if (type.isEmpty()) {
      throw new SessionError(
          "Cannot tell the type of " + expression,
          "Check that it compiles. Stock jshell can tell only a variable's type:"
              + " enter the expression, then name its result, as in typeOf(\"$7\").");
    }
    display(new Prose(Types.shorten(type.get())));
  }

  /** Sets all logging: TRACE, DEBUG, INFO, WARN, ERROR or OFF, or the preset TEACH or QUIET. */
  public static void logLevel(String level) {
    Logging.set(given("logLevel", level));
  }

  /** Sets the level of one logger, or of all in a package. */
  public static void logLevel(String logger, String level) {
    Logging.set(given("logLevel", logger), given("logLevel", level));
  }

  /** Shows the full trace of the last failure. */
  public static void lastError() {
    display(new Prose(Session.current().explainer().lastTrace()));
  }

  /** Lists the verbs. */
  public static void help() {
    display(new Prose(Kit.resource("help.txt")));
  }

  /** Shows the lines of {@link #help()} that mention a word. */
  public static void help(String word) {
    String wanted = given("help", word).toLowerCase(Locale.ROOT);
    String lines =
        Kit.resource("help.txt")
            .lines()
            .filter(line -> line.toLowerCase(Locale.ROOT).contains(wanted))
            .collect(Collectors.joining("\n"));
    display(new Prose(lines.isEmpty() ? "Nothing on that. help() lists every verb." : lines));
  }

  private static void drop(History history, Step step) {
    Session session = Session.current();
    List<Step> dropped = history.drop(step);
    session.rebuilder().dropped(dropped.isEmpty() ? List.of(step) : dropped);
    session.notice(
        dropped.isEmpty()
            ? "Step " + step + " is already gone."
            : "Dropped " + Step.names(dropped) + ".");
    session.caches().stepsReplaced();
  }

  private static Slice whole(Pipeline p) {
    History history = History.of(given("graph", p));
    try {
      Session.current().rebuilder().update(p);
    } catch (SessionError refused) {
      // The graph is how one finds out what is wrong.
      Session.current().notice("Some of these steps are out of date. " + refused.getMessage());
    }
    return Slice.of(history, history.steps(), Slice.Shortcuts.NONE);
  }

  private static Slice needs(PCollection<?> pc) {
    Slice slice = Slice.of(given("graph", pc), Slice.Shortcuts.NONE);
    Session.current().rebuilder().require(slice.steps());
    return slice;
  }

  private static void display(View view) {
    Session.current().display(view);
  }
}
