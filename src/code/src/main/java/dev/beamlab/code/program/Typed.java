package dev.beamlab.code.program;

import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.AppliedStep;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Variable;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement or a definition as the user typed it, and what its latest run did. */
public final class Typed {
  /**
   * Where it was typed.
   *
   * @param name such as "cell 4, line 2"; empty at a prompt
   * @param text what stands there, which for a magic is not its Java source
   */
  public record Place(String name, String text) {}

  /**
   * A class or a method.
   *
   * @param form tells overloads apart
   */
  record Definition(String name, boolean isMethod, String form) {}

  final String source;
  final Place place;

  /** Shared by all that one stretch of a cell entered, as a magic does. */
  final Object typing;

  Cell cell;

  /** Its position in the program while it first runs. */
  int askedAt;

  @Nullable Definition defines;
  @Nullable Entry entry;
  Footprint footprint = Footprint.NONE;

  /** What the variables that it read held then. */
  Map<String, Setting> saw = Map.of();

  Map<String, Setting> set = Map.of();

  /** If it read static fields, the statements that had set any, as they were typed. */
  List<String> sawStatics = List.of();

  /** The variables for which it does not follow a new declaration. */
  final Set<String> pinned = new HashSet<>();

  /** The cell that it took each of these from, though that is not known to be above it. */
  final Map<String, Cell> prefers = new HashMap<>();

  /** The positions of those of its steps that the user has since replaced or dropped. */
  final BitSet dropped = new BitSet();

  /** What declared its variable again, at a prompt. */
  @Nullable Typed successor;

  /** Whether it stands for a statement of an earlier pipeline, or has moved from one. */
  boolean repeats;

  /** The earlier statements whose steps it has replaced. */
  final Set<Typed> replaced = new LinkedHashSet<>();

  /** Whether its steps stay in a pipeline that has been given up for a new one. */
  boolean isLeftBehind;

  /** Whether it looked at or ran anything, and whether that was a whole pipeline. */
  boolean looked;

  boolean seesAllSteps;
  boolean live;

  /** Whether it is being run again, and why that was stopped once it had been compiled. */
  boolean isAgain;

  @Nullable OutOfDate objection;

  /** Whether the session entered it, and not the user. */
  boolean isAside;

  /** The source of all that its look stood on; null until something is edited. */
  @Nullable List<?> basis;

  Typed(String source, Place place, Cell cell, @Nullable Typed outer) {
    this.typing = outer == null ? new Object() : outer.typing;
    this.source = source;
    this.place = place;
    this.cell = cell;
  }

  /** Whether it is still part of the program. */
  public boolean isLive() {
    return live;
  }

  /** As it was typed. */
  public String source() {
    return source;
  }

  public Place place() {
    return place;
  }

  /** Whether the session is running it, and not the user. */
  public boolean isRerun() {
    return isAgain || isAside;
  }

  /** The variable that it declares; empty if there is none. */
  String declares() {
    Variable declared = entry == null ? null : entry.declared();
    return declared == null ? "" : declared.name();
  }

  /** Whether that is one like {@code $7}, or there is none. */
  public boolean isUnnamed() {
    return entry == null || entry.declared() == null || Statement.isTemporary(entry.declared());
  }

  List<Entry.Applied> applied() {
    return entry == null ? List.of() : entry.steps();
  }

  /** Its steps that are still in a pipeline. */
  List<AppliedStep> steps() {
    return applied().stream().flatMap(each -> each.current().stream()).toList();
  }

  /** Its writes, but for those that the user has replaced or dropped. */
  List<Entry.Applied> writes() {
    return kept().mapToObj(applied()::get).filter(Entry.Applied::isWrite).toList();
  }

  /** Says whether it had any such steps left. */
  boolean drop(Predicate<Entry.Applied> steps) {
    int[] found = kept().filter(i -> steps.test(applied().get(i))).toArray();
    IntStream.of(found).forEach(dropped::set);
    return found.length > 0;
  }

  boolean hasLostSteps() {
    return kept().anyMatch(i -> applied().get(i).current().isEmpty());
  }

  /** Whether running its pipeline would miss anything without it. */
  boolean isWanted() {
    return !isReading()
        && entry != null
        && !entry.failed()
        && kept().anyMatch(i -> applied().get(i).isWrite() || footprint.leaves().contains(i));
  }

  /** Whether it only looked, so that any step it applied was for the look alone. */
  boolean isReading() {
    return looked && writes().isEmpty() && set.values().stream().noneMatch(each -> each.ofPipeline);
  }

  /** True also if either has no steps. */
  boolean sharesPipelineWith(Typed other) {
    return sharesPipelineWith(other.applied());
  }

  boolean sharesPipelineWith(List<Entry.Applied> steps) {
    return applied().isEmpty()
        || steps.isEmpty()
        || applied().get(0).pipeline().refersTo(steps.get(0).pipeline().get());
  }

  /** Whether anything else can depend on it. */
  boolean matters() {
    return defines != null || !applied().isEmpty() || !set.isEmpty() || setsStatics();
  }

  boolean setsStatics() {
    return footprint.statics() == Footprint.Statics.SETS;
  }

  boolean readsStatics() {
    return footprint.statics() == Footprint.Statics.READS;
  }

  private IntStream kept() {
    return IntStream.range(0, applied().size()).filter(i -> !dropped.get(i));
  }

  /** Its first line, for an error. */
  String quoted() {
    List<String> lines = source.replaceAll("(?m)^\\s*//.*$", "").strip().lines().toList();
    return "  " + (lines.isEmpty() ? "" : lines.get(0)) + (lines.size() > 1 ? " ..." : "");
  }

  @Override
  public String toString() {
    return place.name().isEmpty() ? "this statement" : place.name();
  }
}
