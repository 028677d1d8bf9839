package dev.beamlab.library.tables;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the surveyed values of one column have been. A whole table is a column of objects. */
final class ColumnGuess {
  /** An object with more keys than this is a map, and is kept as JSON text. */
  static final int MAX_COLUMNS = 16_384;

  /** After so many words, and more words than anything else, a column is plainly text. */
  private static final int ENOUGH_WORDS = 200;

  record Example(String text, long line) {}

  /** The numbers that the column holds if its decimal mark is a given one. */
  static final class Numbers {
    long count;
    boolean fractions;
    boolean beyondLong;
    boolean beyondDouble;

    private void add(String plain) {
      count++;
      boolean whole = Numerals.isWhole(plain);
      fractions |= !whole;
      beyondLong |= whole && !Numerals.fitsLong(plain);
      beyondDouble |= !Numerals.fitsDouble(plain);
    }

    private void addNonFinite() {
      count++;
      fractions = true;
    }
  }

  final String name;
  private final ReadSettings settings;
  private final DateSpellings spellings;

  /** Whether nothing depends on its values, so that they need no survey. */
  boolean ignored;

  /** Of a table: whether a row had the label of one that holds totals. */
  boolean mayHoldTotals;

  /** Every value but the nulls. */
  long values;

  final Numbers withPoint = new Numbers();
  final Numbers withComma = new Numbers();
  boolean decimalCommas;
  boolean finite;
  long booleans;
  long dates;
  boolean times;
  long instants;
  long objects;
  long arrays;
  final Map<String, ColumnGuess> fields = new LinkedHashMap<>();
  @Nullable ColumnGuess elements;

  /** How many values were none of the above, and the first of them. */
  long words;

  @Nullable Example firstWord;

  /** The first values whose meaning depends on the notation. */
  @Nullable Example ambiguousNumber;

  @Nullable Example ambiguousDate;

  /** How many values a sheet said were text, and how many could be addresses. */
  long texts;

  long addresses;
  final Versions versions;

  /** The first value that shows another decimal mark, or another order, than one before it. */
  @Nullable Example contrary;

  private int marks;
  private int orders;

  ColumnGuess(ReadSettings settings) {
    this("", settings, new DateSpellings(settings.dateFormat));
  }

  private ColumnGuess(String name, ReadSettings settings, DateSpellings spellings) {
    this.name = name;
    this.settings = settings;
    this.spellings = spellings;
    versions = new Versions(name);
  }

  ColumnGuess field(String name) {
    return fields.computeIfAbsent(name, key -> new ColumnGuess(key, settings, spellings));
  }

  Notation notation() {
    return new Notation(marks, orders);
  }

  /** Takes in a cell, with short cuts for the plain numbers and dates that fill most tables. */
  void addCell(Records row, int index, long line) {
    if (isPlainlyText()) {
      return;
    }
    long whole = row.plainWhole(index);
    boolean usual = words == 0 && settings.dateFormat == null && settings.declaredNulls.isEmpty();
    if (usual && whole == (int) whole) {
      values++;
      finite = true;
      withPoint.count++;
      withComma.count++;
      versions.add(whole);
    } else if (usual
        && marks == Notation.POINT
        && withPoint.fractions
        && !versions.arePossible()
        && whole == Records.NOT_PLAIN
        && hasOnlyPoint(row, index)) {
      values++;
      withPoint.count++;
    } else if (!(usual && dates > 0 && addPlainDate(row, index))) {
      long before = values;
      add(row.value(index), line);
      texts += row.isText(index) ? values - before : 0;
    }
  }

  /** Takes in a cell if it is a date that says nothing of the order of day and month. */
  private boolean addPlainDate(Records row, int index) {
    Temporal date = spellings.parse(row.characters(), row.start(index), row.end(index), true);
    if (date == null || spellings.needsOrder()) {
      return false;
    }
    values++;
    count(date);
    return true;
  }

  /** From then on nothing that it holds can change its type. */
  private boolean isPlainlyText() {
    return words > ENOUGH_WORDS && words > values / 2;
  }

  /** Whether a cell is a plain number with no point that could be grouping thousands. */
  private static boolean hasOnlyPoint(Records row, int index) {
    int group = row.end(index) - 4;
    return !Double.isNaN(row.plainDecimal(index, '.'))
        && (group < row.start(index) || row.characters()[group] != '.');
  }

  /** Takes in a cell's text, or a value as {@link JsonValues} gives it. */
  void add(@Nullable Object value, long line) {
    if (value == null) {
      return;
    }
    if (value instanceof String text) {
      addText(text, line);
      return;
    }
    values++;
    if (value instanceof JsonValues.Numeral numeral) {
      addNumeral(numeral.text());
    } else if (value instanceof Map<?, ?> object) {
      objects++;
      for (Map.Entry<?, ?> entry : object.entrySet()) {
        if (fields.size() <= MAX_COLUMNS) {
          field((String) entry.getKey()).add(entry.getValue(), line);
        }
      }
    } else if (value instanceof List<?> array) {
      arrays++;
      if (elements == null) {
        elements = new ColumnGuess(name, settings, spellings);
      }
      for (Object element : array) {
        elements.add(element, line);
      }
    } else {
      booleans++;
    }
  }

  private void addNumeral(String text) {
    if (Numerals.nonFinite(text) != null) {
      withPoint.addNonFinite();
      withComma.addNonFinite();
    } else if (Numerals.plain(text, '.') != null) {
      finite = true;
      withPoint.add(text);
      withComma.add(text);
    }
  }

  private void addText(String padded, long line) {
    String text = padded.strip();
    if (settings.isNull(text)) {
      return;
    }
    values++;
    if (isPlainlyText() || !(addDate(text, line) || addNumber(text, line) || addBoolean(text))) {
      if (words++ == 0) {
        firstWord = new Example(text, line);
      }
    }
  }

  private boolean addDate(String text, long line) {
    Temporal date = spellings.parse(text, true);
    if (spellings.needsOrder()) {
      Temporal monthFirst = spellings.parse(text, false);
      if (date == null && monthFirst != null) {
        orders |= Notation.MONTH_FIRST;
        date = monthFirst;
      } else if (date != null && monthFirst == null) {
        orders |= Notation.DAY_FIRST;
      } else if (date != null && ambiguousDate == null && !date.equals(monthFirst)) {
        ambiguousDate = new Example(text, line);
      }
    }
    if (orders == (Notation.DAY_FIRST | Notation.MONTH_FIRST) && contrary == null) {
      contrary = new Example(text, line);
    }
    count(date);
    return date != null;
  }

  private void count(@Nullable Temporal date) {
    dates += date == null ? 0 : 1;
    times |= date instanceof LocalDateTime;
    instants += date instanceof Instant ? 1 : 0;
  }

  private boolean addNumber(String text, long line) {
    String point = Numerals.plain(text, '.');
    String comma = point != null && Numerals.isWhole(text) ? point : Numerals.plain(text, ',');
    String either = point == null ? comma : point;
    if (either == null) {
      if (settings.isJson() || Numerals.nonFinite(text) == null) {
        return false;
      }
      addNumeral(text);
      return true;
    }
    if (point == null || comma == null) {
      marks |= point == null ? Notation.COMMA : Notation.POINT;
      addresses += point == null && Numerals.isAddress(text) ? 1 : 0;
      if (marks == (Notation.POINT | Notation.COMMA) && contrary == null) {
        contrary = new Example(text, line);
      }
    } else if (ambiguousNumber == null && !point.equals(comma)) {
      ambiguousNumber = new Example(text, line);
    }
    // A JSON string is text by its writer's choice, though a record may still ask for a number.
    if (settings.isJson() || Numerals.isCode(either)) {
      return false;
    }
    finite = true;
    versions.add(text);
    if (point != null) {
      withPoint.add(point);
    }
    if (comma != null) {
      withComma.add(comma);
      decimalCommas |= text.indexOf(',') >= 0;
    }
    return true;
  }

  private boolean addBoolean(String text) {
    boolean found =
        !settings.isJson() && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
    booleans += found ? 1 : 0;
    return found;
  }
}
