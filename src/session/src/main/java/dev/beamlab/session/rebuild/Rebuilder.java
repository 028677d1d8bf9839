package dev.beamlab.session.rebuild;

import dev.beamlab.code.Origin;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.History;
import dev.beamlab.session.steps.Step;
import java.util.List;
import java.util.function.Predicate;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.values.POutput;

/** What the verbs call so that a result is that of the code as it now stands. */
public sealed interface Rebuilder permits SourceRebuilder, GraphRebuilder {
  /** Where the step that is about to be applied comes from. */
  Origin origin();

  void applied(History.Applied applied);

  /** The user has dropped these steps. */
  default void dropped(List<Step> steps) {}

  /** Gives up a step of this name that could not be rebuilt. Says whether there was one. */
  default boolean dropUnbuilt(String name) {
    return false;
  }

  /** What stands today for an output that a verb was given. */
  default <T extends POutput> T current(T output) {
    return output;
  }

  /** Updates the collections in the variables that a query is about to read. */
  default void updateTables(Predicate<String> named) {}

  /** Gives a pipeline all of today's steps. Throws if it cannot. */
  void update(Pipeline pipeline);

  /** These steps are about to run. Throws unless they are today's. */
  void require(List<Step> steps);

  /** Updates all that can be, and says what cannot. */
  void refresh();

  /** Whether a statement is being run again only for its steps. */
  default boolean isRebuilding() {
    return false;
  }

  /** Whether it is that, or the shell is replaying its history. Nothing may then be written. */
  default boolean isRepeating() {
    return false;
  }

  /** Throws while the session is running statements again. */
  default void refuseToRepeat(String what) {
    if (isRepeating()) {
      throw new SessionError(what + " is not repeated in a replay.", "Type it again to do it.");
    }
  }

  /** "Rebuilt "Pick", "Count"." */
  static String saying(String verb, List<String> steps) {
    return verb + " " + Step.quoted(steps) + ".";
  }
}
