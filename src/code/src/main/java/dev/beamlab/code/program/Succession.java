package dev.beamlab.code.program;

import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.journal.AppliedStep;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** What a statement typed at a prompt means for the earlier ones, once it has run. */
record Succession(Program program, Typed statement) {
  /** How many of the latest statements stay whatever they are, since a value may yet be used. */
  private static final int KEPT = 20;

  void settle() {
    if (statement.entry == null || statement.entry.failed()) {
      return;
    }
    for (Typed old : statement.replaced) {
      // Its write went to another place, so it stays, with the steps that lead there.
      // So does one that a later step of this statement turned out to read.
      if (old.writes().stream().anyMatch(write -> write.destination().isPresent())
          || isReadBy(old)) {
        IntStream.range(0, old.applied().size())
            .filter(i -> !old.applied().get(i).isWrite())
            .forEach(old.dropped::clear);
      }

      statement.repeats |= old.repeats || !statement.sharesPipelineWith(old);
    }
    statement.replaced.clear();
    followDeclaration();
    keepOtherPlaces();
    // Typed again after the pipeline was, it stands for the old one.
    for (Typed old : program.bindings().order()) {
      if (old.source.equals(statement.source) && !statement.sharesPipelineWith(old)) {
        old.isLeftBehind |= program.staleness().stale().contains(old);
        statement.repeats |= old.isLeftBehind;
      }
    }
    forgetSpent();
  }

  /** So that a long session gets no slower, statements that nothing can need again are let go. */
  private void forgetSpent() {
    Bindings bindings = program.bindings();
    List<Typed> order = bindings.order();
    Set<String> read = new HashSet<>();
    Set<Typed> pinned = new HashSet<>();
    for (Typed each : order) {
      read.addAll(each.saw.keySet());
      each.saw.values().stream()
          .filter(seen -> each.pinned.contains(seen.name()))
          .forEach(seen -> pinned.add(seen.by));
    }
    List<Typed> spent = new ArrayList<>();
    for (Typed old : order.subList(0, Math.max(0, order.size() - KEPT))) {
      if (!old.cell.isPrompt()
          || old.defines != null
          || old.setsStatics()
          || old.isWanted()
          || !old.steps().isEmpty()
          || pinned.contains(old)
          || !Set.of(old.declares()).containsAll(old.set.keySet())) {
        continue;
      }
      List<Setting> all = bindings.settings(old.declares());
      int at = all.indexOf(old.set.get(old.declares()));
      Typed before = at > 0 ? all.get(at - 1).by : null;
      if (old.isUnnamed() && !read.contains(old.declares())) {
        program.undeclare(old.declares());
        spent.add(old);
      } else if (old.successor != null
          && before != null
          && old.equals(before.successor)
          && !spent.contains(before)) {
        // What stood after this one now finds the one before, and so the same successor.
        before.successor = old.successor;
        spent.add(old);
      }
    }
    program.remove(spent);
  }

  private boolean isReadBy(Typed old) {
    return program.bindings().builtOn(statement).contains(old);
  }

  /** All that used the last declaration of its variable now use this one. */
  private void followDeclaration() {
    Bindings bindings = program.bindings();
    String name = statement.declares();
    List<Setting> settings = bindings.settings(name);
    Typed old =
        settings.stream()
            .filter(each -> each.declares() && !each.by.equals(statement))
            .map(each -> each.by)
            .reduce((older, newer) -> newer)
            .orElse(null);
    if (old == null
        || isReadBy(old)
        || old.steps().stream().anyMatch(AppliedStep::outlivesItsName)) {
      return;
    }
    // As in "long n = collect(x).size(); var x = ... n ...": that look was of the old one.
    program.bindings().builtOn(statement).stream()
        .filter(Typed::isReading)
        .forEach(look -> look.pinned.add(name));
    Object before = Objects.requireNonNull(old.set.get(name)).value();
    for (Typed alias : bindings.order()) {
      if (!old.steps().isEmpty()
          && alias.applied().isEmpty()
          && !alias.isUnnamed()
          && !alias.declares().equals(name)
          && alias.set.values().stream().anyMatch(each -> each.value() == before)) {
        alias.pinned.add(name);
      }
    }
    old.successor = statement;
    statement.repeats |= old.repeats || !statement.sharesPipelineWith(old);
    program.invalidate();
  }

  /** A write does not follow its path to the place that this statement writes to. */
  private void keepOtherPlaces() {
    List<String> places = destinations(statement);
    for (Typed old : places.isEmpty() ? List.<Typed>of() : program.bindings().order()) {
      for (Setting seen : old.saw.values()) {
        Setting now = statement.saw.get(seen.name());
        if (now != null && !old.equals(statement) && isPath(seen) && isPath(now)) {
          String from = String.valueOf(seen.value());
          String to = String.valueOf(now.value());
          if (!from.equals(to)
              && destinations(old).stream()
                  .anyMatch(place -> places.contains(replaceLast(place, from, to)))) {
            old.pinned.add(seen.name());
          }
        }
      }
    }
  }

  private static boolean isPath(Setting setting) {
    return setting.state.sight() == Fingerprint.Sight.DATA;
  }

  private static String replaceLast(String place, String from, String to) {
    int at = place.lastIndexOf(from);
    return at < 0 ? place : place.substring(0, at) + to + place.substring(at + from.length());
  }

  private static List<String> destinations(Typed statement) {
    return statement.writes().stream().flatMap(write -> write.destination().stream()).toList();
  }
}
