package dev.beamlab.code.program;

import dev.beamlab.code.Holders;
import dev.beamlab.code.journal.AppliedStep;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Journal;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The latest version of each cell and declaration. The host tells it of each snippet and cell; the
 * {@link Journal} keeps every run, in the order that they happened.
 */
public final class Program {

  final Holders holders;
  final Journal journal;
  final Names names = new Names(this);

  /** What each variable holds. */
  final Map<String, Setting> held = new HashMap<>();

  /** The statement that the user last ran to set each variable. */
  final Map<String, Typed> shown = new HashMap<>();

  /** The definitions that jshell has, by form. */
  final Map<String, Typed> defined = new LinkedHashMap<>();

  private final Cells cells = new Cells();
  private final Deque<Typed> typing = new ArrayDeque<>();
  private final Set<Typed> live = new LinkedHashSet<>();

  private final Map<Typed, Boolean> edited = new HashMap<>();
  private @Nullable Cell cell;
  private List<Entry.Applied> cellsSteps = List.of();
  private @Nullable Bindings bindings;
  private @Nullable Staleness staleness;

  /** While statements have only been added at the end, nothing can be out of date. */
  private boolean unedited = true;

  private int edits;

  public Program(Holders holders, Journal journal) {
    this.holders = holders;
    this.journal = journal;
  }

  public Journal journal() {
    return journal;
  }

  public List<Typed> statements() {
    return bindings().order();
  }

  /** Counts the changes that could outdate a look. */
  public int edits() {
    return edits;
  }

  /** The snippet that is being entered, or run again. */
  public Optional<Typed> typing() {
    return Optional.ofNullable(typing.peek());
  }

  /** Whether what is being entered belongs to a cell that can be run again. */
  public boolean isInCell() {
    return cell != null;
  }

  /**
   * The snippets that follow are a cell's, in place of those of its last run.
   *
   * @return the steps that have gone with those
   */
  public List<AppliedStep> enterCell(String id, String name, String source) {
    Cell entered = cells.get(id);
    cellsSteps = entered.unfinished.isEmpty() ? entered.applied() : entered.unfinished;
    cell = entered;
    List<AppliedStep> gone =
        change(
            () -> {
              cells.takeOver(entered, source, this::wouldReadTheSame);
              entered.statements.clear();
            });
    entered.name = name;
    return gone;
  }

  /** The cell has ended, at its last line or at an error. */
  public void leaveCell(boolean whole) {
    if (cell != null) {
      int applied = whole ? Integer.MAX_VALUE : cell.applied().size();
      cell.unfinished = applied < cellsSteps.size() ? cellsSteps : List.of();
    }
    cell = null;
  }

  /** Takes out the cells with these ids, and gives their steps. */
  public List<AppliedStep> delete(Collection<String> ids) {
    return ids.isEmpty() ? List.of() : change(() -> cells.delete(ids));
  }

  /** Takes a notebook's code cells by id, in order, and gives the steps that are in none. */
  public List<AppliedStep> arrange(String document, Map<String, String> sources) {
    return change(() -> cells.arrange(document, sources));
  }

  /** Every declaration has been dropped. */
  public void forget() {
    change(() -> cells.all().forEach(each -> each.statements.clear()));
    List.of(held, shown, defined).forEach(Map::clear);
  }

  /** One that a magic enters stands where the magic does. */
  Typed newStatement(String source, Typed.Place place) {
    Typed outer = typing.peekLast();
    Typed.Place where = outer == null ? place : new Typed.Place(place.name(), outer.place.text());
    Typed statement = new Typed(source, where, cell == null ? cells.get("") : cell, outer);
    statement.askedAt = cells.end(statement.cell);
    return statement;
  }

  void begin(Typed statement) {
    typing.push(statement);
  }

  void end() {
    typing.pop();
  }

  /** Enters a snippet that is no part of the program. Gives what went wrong. */
  public Optional<String> enterAside(String source, SnippetRunner runner) {
    Typed aside = newStatement(source, new Typed.Place("", source));
    aside.isAside = true;
    begin(aside);
    try {
      return runner.enter(source);
    } finally {
      end();
    }
  }

  /** The snippet that is being entered has declared a class or a method. */
  public void define(String name, boolean isMethod, String form) {
    Typed statement = typing.peek();
    if (statement == null || statement.isRerun()) {
      return;
    }
    statement.defines = new Typed.Definition(name, isMethod, form);
    Typed before = defined.put(form, statement);
    if (before != null) {
      edit();
      if (statement.cell.isPrompt()) {
        remove(List.of(before));
      }
    }
    add(statement);
  }

  /** A class or a method has been dropped, or has been declared again with an error. */
  public void undefine(String form) {
    Typed gone = defined.get(form);
    if (gone != null && gone.cell.isPrompt()) {
      remove(List.of(gone));
      defined.remove(form);
    }
  }

  /** Some compiled code has been replaced. */
  public void codeChanged() {
    edit();
    edited.clear();
  }

  /** The running statement has looked at or run something. */
  public void looked(boolean wholePipeline) {
    Typed statement = typing.peek();
    if (statement != null) {
      statement.looked = true;
      statement.seesAllSteps |= wholePipeline;
    }
  }

  /** The running statement has replaced or dropped some steps. Says whether there were any. */
  public boolean dropped(Predicate<Entry.Applied> steps) {
    edit();
    List<Typed> owners = live.stream().filter(owner -> owner.drop(steps)).toList();
    typing().ifPresent(statement -> statement.replaced.addAll(owners));
    return !owners.isEmpty();
  }

  /** The user has dropped a variable. Its steps stay. */
  public void undeclare(String variable) {
    held.remove(variable);
    shown.remove(variable);
  }

  /** Whether a variable that jshell has reset gets its value back when it is next used. */
  public boolean isRebuiltOnDemand(String variable) {
    Setting last = held.get(variable);
    return last != null && last.ofPipeline;
  }

  /** Whether the result of a look is no longer what the program would give. */
  public boolean isOutdated(Typed look) {
    return !unedited && staleness().isOutdated(look);
  }

  /**
   * Runs the compiled form of the snippet that is being entered, and notes what it did.
   *
   * @param type the type of the variable that it declares, if it does
   */
  public @Nullable Object run(
      String source,
      Class<?> holder,
      @Nullable String type,
      List<String> imports,
      Callable<@Nullable Object> code)
      throws Exception {
    Typed statement = typing.peek();
    Entry entry = journal.begin(source, holder, type, imports);
    boolean failed = true;
    try {
      if (statement != null && statement.isAgain) {
        Reruns.start(this, statement, entry);
      }
      Object value = code.call();
      failed = false;
      return value;
    } finally {
      journal.end(entry, failed);
      if (statement != null && !statement.isRerun()) {
        // "int a = 1, b = 2" is two snippets with the same source.
        ran(statement.entry == null ? statement : newStatement(source, statement.place), entry);
      } else if (statement != null && statement.isAgain && !failed) {
        note(statement, entry);
      } else {
        entry.steps().forEach(step -> step.current().ifPresent(AppliedStep::retire));
      }
    }
  }

  private void ran(Typed statement, Entry entry) {
    note(statement, entry);
    if (statement.set.containsKey(statement.declares())
        && shown.containsKey(statement.declares())) {
      edit();
    }
    statement.set.keySet().forEach(name -> shown.put(name, statement));
    if (statement.matters() || (statement.looked && !statement.cell.isPrompt())) {
      add(statement);
      if (statement.cell.isPrompt() && !unedited) {
        new Succession(this, statement).settle();
        invalidate();
      }
    }
  }

  private void note(Typed statement, Entry entry) {
    new Recording(this, statement, entry).make();
    edited.remove(statement);
    if (statement.matters()) {
      invalidate();
    }
  }

  private void add(Typed statement) {
    if (statement.matters() && !cells.isLast(statement.cell)) {
      edit();
    }
    statement.cell.statements.add(statement);
    statement.live = true;
    live.add(statement);
    names.warmUp(unedited ? live.size() : 0);
    bindings = null;
    staleness = statement.matters() ? null : staleness;
  }

  void remove(List<Typed> spent) {
    if (!spent.isEmpty()) {
      change(() -> spent.forEach(each -> each.cell.statements.remove(each)));
      spent.forEach(edited::remove);
    }
  }

  /** Whether an edit has outdated any of some steps. */
  public boolean isAnyOutdated(Predicate<Entry.Applied> steps) {
    return !unedited
        && staleness().stale().stream()
            .anyMatch(each -> each.isWanted() && each.applied().stream().anyMatch(steps));
  }

  /** Rearranges the statements, and takes out the steps of those that are gone. */
  private List<AppliedStep> change(Runnable rearrange) {
    List<Typed> before = cells.statements();
    Bindings old = bindings();
    rearrange.run();
    List<Typed> after = cells.statements();
    if (!mattering(before).equals(mattering(after))) {
      bindings = old;
      edit();
    }
    bindings = null;
    live.forEach(each -> each.live = false);
    live.clear();
    live.addAll(after);
    live.forEach(each -> each.live = true);
    List<AppliedStep> gone =
        before.stream().filter(each -> !each.live).flatMap(each -> each.steps().stream()).toList();
    gone.forEach(AppliedStep::retire);
    return gone;
  }

  private static List<Typed> mattering(List<Typed> statements) {
    return statements.stream()
        .filter(each -> each.matters() && !(each.isReading() && each.isUnnamed()))
        .toList();
  }

  /** Comes before each change that can outdate something, while the looks are as they were. */
  void edit() {
    unedited = false;
    for (Typed look : bindings().order()) {
      if (look.isReading() && look.basis == null) {
        look.basis = Basis.signature(this, look);
      }
    }
    edits++;
    invalidate();
  }

  void invalidate() {
    bindings = null;
    staleness = null;
  }

  private boolean wouldReadTheSame(Typed statement) {
    return statement.saw.values().stream().allMatch(seen -> seen.equals(held.get(seen.name())));
  }

  /** Whether any name is defined twice, or by no cell any more. */
  boolean hasRivalDefinitions() {
    return defined.entrySet().stream()
        .anyMatch(it -> !bindings().isOnly(it.getKey(), it.getValue()));
  }

  /** Whether a statement that runs now can only find each variable as it should be. */
  boolean isPlainFor(Typed statement) {
    return unedited && cells.isLast(statement.cell);
  }

  List<Cell> cells() {
    return cells.all();
  }

  Bindings bindings() {
    if (bindings == null) {
      bindings = new Bindings(cells.statements());
    }
    return bindings;
  }

  Staleness staleness() {
    if (staleness == null) {
      staleness = new Staleness(this);
    }
    return staleness;
  }

  /** Whether code that it ran, or that its steps cannot follow, has changed since. */
  boolean isEdited(Typed statement) {
    return edited.computeIfAbsent(
        statement,
        it ->
            it.footprint.isEdited(holders)
                || it.steps().stream().anyMatch(step -> !step.oldDefinitions().isEmpty()));
  }
}
