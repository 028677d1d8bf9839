package dev.beamlab.code.program;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The program's statements, cell by cell. Cells are in the order of their first runs, unless the
 * front end lists them. Splitting, merging and pasting make new cells of old statements, which are
 * known by their text.
 */
final class Cells {
  /** A cell's text, in which each stretch can be only one statement. */
  private static final class Text {
    private final StringBuilder rest;
    private final Map<Object, Integer> found = new HashMap<>();

    Text(String source) {
      rest = new StringBuilder(" " + squeezed(source));
    }

    boolean claim(Typed statement) {
      String typed = " " + squeezed(statement.place.text());
      int at = found.getOrDefault(statement.typing, rest.indexOf(typed));
      if (at >= 0 && found.put(statement.typing, at) == null) {
        rest.replace(at, at + typed.length(), " ".repeat(typed.length()));
      }
      return at >= 0;
    }
  }

  private static final int MOST_PARKED = 500;

  private final List<Cell> cells = new ArrayList<>();

  /** The statements of deleted cells, which an undo or a paste brings back. */
  private final List<Typed> parked = new ArrayList<>();

  List<Cell> all() {
    return cells;
  }

  List<Typed> statements() {
    return cells.stream().flatMap(cell -> cell.statements.stream()).toList();
  }

  /** The cell with this id, or for an empty one, where the prompt's next statement goes. */
  Cell get(String id) {
    for (Cell cell :
        cells.subList(id.isEmpty() ? Math.max(0, cells.size() - 1) : 0, cells.size())) {
      if (cell.id.equals(id)) {
        return cell;
      }
    }
    cells.add(new Cell(id));
    return cells.get(cells.size() - 1);
  }

  /** How many statements come before the next one of this cell. */
  int end(Cell cell) {
    return cells.subList(0, cells.indexOf(cell) + 1).stream()
        .mapToInt(each -> each.statements.size())
        .sum();
  }

  /** Whether nothing that matters comes after this cell. */
  boolean isLast(Cell cell) {
    for (Cell later : cells.subList(cells.indexOf(cell) + 1, cells.size())) {
      if (later.statements.stream().anyMatch(Typed::matters)) {
        return false;
      }
    }
    return true;
  }

  void delete(Collection<String> ids) {
    // The front end's list is the later word: it still names a cell whose deletion was undone.
    cells.removeIf(cell -> !cell.isPrompt() && cell.document == null && ids.contains(cell.id));
  }

  /** Takes a notebook's code cells, by id and in order, each with its text as it stands. */
  void arrange(String document, Map<String, String> sources) {
    Map<Cell, Text> listed = new LinkedHashMap<>();
    sources.forEach((id, source) -> listed.put(get(id), new Text(source)));
    listed.keySet().forEach(cell -> cell.document = document);
    List<Typed> loose = new ArrayList<>();
    for (Cell cell : cells) {
      Text text = listed.getOrDefault(cell, new Text(""));
      if (document.equals(cell.document)) {
        cell.statements.stream().filter(each -> !text.claim(each)).forEach(loose::add);
      }
    }
    loose.addAll(parked);
    parked.clear();
    for (Typed statement : loose) {
      var to = listed.entrySet().stream().filter(it -> it.getValue().claim(statement)).findFirst();
      // A cell that has only been edited counts as it was last run.
      if (to.isPresent() || !statement.live || isBlank(sources.get(statement.cell.id))) {
        statement.cell.statements.remove(statement);
        to.ifPresentOrElse(
            it -> move(statement, it.getKey(), it.getValue()), () -> parked.add(statement));
      }
    }
    parked.subList(Math.min(parked.size(), MOST_PARKED), parked.size()).clear();
    listed.keySet().stream()
        .filter(cell -> isBlank(sources.get(cell.id)))
        .forEach(cell -> cell.unfinished = List.of());
    cells.removeIf(cell -> document.equals(cell.document));
    cells.addAll(0, listed.keySet());
  }

  /**
   * A cell is about to run. With no list from the front end, a new one that starts or ends another
   * was split from it, and one that joins others was merged from them. Those lose the statements
   * that it has, unless a program could mean them twice.
   *
   * @param isAsBefore whether a statement would read now what it read before
   */
  void takeOver(Cell cell, String source, Predicate<Typed> isAsBefore) {
    String text = squeezed(source);
    boolean isNew = cell.name.isEmpty();
    List<Cell> others =
        new ArrayList<>(cell.document == null && !text.isEmpty() ? cells : List.of());
    others.removeIf(other -> other.document != null || other.text.isEmpty());
    List<Cell> from =
        new ArrayList<>(text.equals(cell.text) ? List.of() : mergedInto(text, others));
    if (from.isEmpty() && isNew) {
      others.stream()
          .filter(other -> other.text.length() > text.length())
          .filter(other -> other.text.startsWith(text) || other.text.endsWith(" " + text))
          .findFirst()
          .ifPresent(from::add);
    }
    Text mine = new Text(source);
    List<Typed> taken =
        from.stream().flatMap(other -> other.statements.stream()).filter(mine::claim).toList();
    boolean ends = from.size() == 1 && !from.get(0).text.startsWith(text);
    if (taken.stream().anyMatch(each -> !each.isUnnamed())
        || (!ends
            && taken.stream().anyMatch(Typed::matters)
            && taken.stream().allMatch(isAsBefore))) {
      for (Cell other : from) {
        other.statements.removeAll(taken);
        other.text = from.size() > 1 ? "" : StringUtils.replaceOnce(other.text, text, "");
      }
      if (isNew) {
        cells.remove(cell);
        cells.add(cells.indexOf(from.get(0)) + (ends ? 1 : 0), cell);
      }
    }
    cell.text = text;
  }

  /** The two or more cells whose texts, one after another, are this one. */
  private static List<Cell> mergedInto(String text, List<Cell> others) {
    List<Cell> parts = new ArrayList<>();
    for (int at = 0; at < text.length(); at += parts.get(parts.size() - 1).text.length()) {
      int from = at;
      Optional<Cell> next =
          others.stream()
              .filter(other -> !parts.contains(other) && text.startsWith(other.text, from))
              .max(Comparator.comparingInt(other -> other.text.length()));
      if (next.isEmpty()) {
        return List.of();
      }
      parts.add(next.get());
    }
    return parts.size() > 1 ? parts : List.of();
  }

  private static void move(Typed statement, Cell to, Text text) {
    to.statements.add(statement);
    to.statements.sort(Comparator.comparingInt(each -> text.found.getOrDefault(each.typing, -1)));
    statement.cell = to;
  }

  private static boolean isBlank(@Nullable String source) {
    return source == null || squeezed(source).isEmpty();
  }

  /** Without lines of comment, and with one space for each gap and semicolon and at the end. */
  private static String squeezed(String source) {
    return (source + "\n")
        .replaceAll("(?m)^\\s*//.*$", "")
        .replaceAll("[\\s;]+", " ")
        .stripLeading();
  }
}
