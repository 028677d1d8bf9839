package dev.beamlab.code.journal;

import dev.beamlab.code.Holders;
import dev.beamlab.code.RawObjects;
import dev.beamlab.code.ReachableCode;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every snippet that has run, with what it did. Source cannot say whether {@code fill(list)}
 * changes the list, so the variables are compared after each snippet instead.
 */
public final class Journal {
  /**
   * Artifacts that were added from Maven.
   *
   * @param coordinates of those asked for, each {@code group:artifact:type:classifier:version}
   * @param jars those and all that they brought
   * @param repositories URLs by id, beside Maven Central
   */
  public record Addition(
      List<String> coordinates, List<Path> jars, Map<String, String> repositories) {}

  private final Holders holders;
  private final Supplier<List<? extends AppliedStep>> steps;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, List<Variable>> variables = new LinkedHashMap<>();
  private final Map<AppliedStep, Entry> appliers = new WeakHashMap<>();
  private final List<Addition> additions = new ArrayList<>();

  /** A magic's snippet runs others. */
  private final Deque<Entry> running = new ArrayDeque<>();

  /** {@code steps} gives those of every pipeline, as they stand. */
  public Journal(Holders holders, Supplier<List<? extends AppliedStep>> steps) {
    this.holders = holders;
    this.steps = steps;
  }

  /**
   * A snippet is about to run.
   *
   * @param type the type of the variable that it declares, if it does
   */
  public synchronized Entry begin(
      String source, Class<?> holder, @Nullable String type, List<String> imports) {
    // What the snippet around this one has done so far is its own.
    running().ifPresent(outer -> observe(outer, null));
    Optional<Field> field = type == null ? Optional.empty() : Holders.variable(holder);
    Variable declared = type == null || field.isEmpty() ? null : declare(field.get(), type);
    List<String> before = entries.isEmpty() ? imports : entries.get(entries.size() - 1).imports();
    Entry entry =
        new Entry(
            holders.bytes(holder.getName()).orElseThrow(),
            entries.size(),
            source,
            declared,
            before.equals(imports) ? before : imports);
    entries.add(entry);
    running.push(entry);
    return entry;
  }

  public synchronized void end(Entry entry, boolean failed) {
    running.remove(entry);
    entry.failed = failed;
    observe(entry, failed ? null : entry.declared());
  }

  /**
   * Gives a variable back the value that an entry gave it, which no snippet is to be blamed for.
   */
  public synchronized void restore(Field field, @Nullable Object value, Entry from) {
    Variable variable = variable(field.getName(), Integer.MAX_VALUE).orElseThrow();
    field.setAccessible(true);
    RawObjects.set(field, null, value);
    variable.holdIn(field);
    variable.observe(false);
    variable.displaced =
        entries.stream().skip(from.number() + 1L).anyMatch(it -> it.writes.containsKey(variable));
  }

  private void observe(Entry entry, @Nullable Variable declared) {
    noteSteps(entry);
    for (List<Variable> versions : variables.values()) {
      Variable variable = versions.get(versions.size() - 1);
      if (entry.source().contains(variable.name())) {
        follow(variable);
      }
      Entry.Write write = variable.observe(variable.equals(declared));
      if (write != null) {
        entry.writes.put(variable, write);
        variable.displaced = false;
      }
    }
  }

  /** The running snippet has queried these variables. */
  public synchronized void queried(String query, List<String> tables) {
    running().ifPresent(entry -> entry.queries.put(query, tables));
  }

  public synchronized void added(Addition addition) {
    additions.add(addition);
  }

  public synchronized List<Addition> additions() {
    return List.copyOf(additions);
  }

  /** What an entry's snippet would run today. */
  public ReachableCode codeOf(Entry entry) {
    return ReachableCode.ofSnippet(holders, entry.holder);
  }

  /** Whether an entry's class still holds its source, which jshell may have compiled again. */
  public synchronized boolean isStillCompiled(Entry entry) {
    return entries.subList(entry.number(), entries.size()).stream()
        .filter(later -> later.holderName().equals(entry.holderName()))
        .allMatch(later -> later.source().equals(entry.source()));
  }

  public synchronized List<Entry> entries() {
    return List.copyOf(entries);
  }

  public synchronized Optional<Entry> running() {
    return Optional.ofNullable(running.peek());
  }

  /** The snippet that applied a step, which may be the one that is running. */
  public synchronized Optional<Entry> applierOf(AppliedStep step) {
    running().ifPresent(this::noteSteps);
    return Optional.ofNullable(appliers.get(step));
  }

  /** What a name meant to the entry of this number. */
  public synchronized Optional<Variable> variable(String name, int number) {
    List<Variable> versions = variables.getOrDefault(name, List.of());
    // In its own initializer a name means the variable before, unless there was none.
    return versions.stream()
        .filter(variable -> variable.since() < number)
        .reduce((older, newer) -> newer)
        .or(() -> versions.stream().filter(variable -> variable.since() == number).findAny());
  }

  /** The variables as they stand. */
  public synchronized Map<String, Variable> variables() {
    Map<String, Variable> latest = new HashMap<>();
    variables.forEach((name, versions) -> latest.put(name, versions.get(versions.size() - 1)));
    return latest;
  }

  private Variable declare(Field field, String type) {
    List<Variable> versions = variables.computeIfAbsent(field.getName(), n -> new ArrayList<>());
    Variable last = versions.isEmpty() ? null : versions.get(versions.size() - 1);
    if (last == null || !last.type().equals(type)) {
      if (last != null) {
        last.holdIn(null);
      }
      last = new Variable(field.getName(), type, entries.size());
      versions.add(last);
    }
    last.holdIn(field);
    return last;
  }

  /** jshell moves a variable to a new holder, with no snippet, when its type changes shape. */
  private void follow(Variable variable) {
    Field field = variable.field();
    if (field != null && holders.isSuperseded(field.getDeclaringClass().getName())) {
      holders.variable(variable.name()).ifPresent(variable::holdIn);
    }
  }

  private void noteSteps(Entry entry) {
    for (AppliedStep step : steps.get()) {
      if (appliers.putIfAbsent(step, entry) == null) {
        entry.steps.add(Entry.Applied.of(step));
      }
    }
  }
}
