package dev.beamlab.library.tables;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.tables.Converter.Present;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.TypeName;
import org.jspecify.annotations.Nullable;

/**
 * Ties one file's columns to a schema, and turns its raw rows into values.
 *
 * <p>A column is read in the notation that the user named, or else the one that its own values
 * show, or else its file's, or else that of the other files.
 */
final class Binding {
  private static final Set<TypeName> FRACTIONS =
      Set.of(TypeName.FLOAT, TypeName.DOUBLE, TypeName.DECIMAL);

  private static final String EMPTY_ROW =
      "the row has only empty cells, and this field cannot be null. To leave such rows out, add .withoutEmptyRows().";

  /** A surveyed column of scalars, at any depth, and the type that it is read as. */
  private record Surveyed(boolean isNumber, boolean isFraction, boolean isDate, ColumnGuess guess) {
    /** Its first value whose meaning depends on the notation. */
    ColumnGuess.@Nullable Example ambiguous() {
      return isNumber ? guess.ambiguousNumber : isDate ? guess.ambiguousDate : null;
    }
  }

  final Survey survey;
  private final Plan plan;
  private final ReadSettings settings;
  private final char separator;
  private final List<Surveyed> surveyed = new ArrayList<>();

  /** What the file's columns of numbers and dates show. */
  Notation shown = Notation.UNKNOWN;

  /**
   * Gives the schema's fields as a Row holds them, and throws {@link Misfit} if they do not fit.
   */
  final Function<Object, @Nullable Object[]> fields;

  Binding(Plan plan, Survey survey) {
    this.plan = plan;
    this.survey = survey;
    settings = plan.settings();
    separator = survey.layout().separator();
    try {
      gather(FieldType.row(plan.schema()), survey.table());
      fields = survey.layout() instanceof CsvLayout csv ? cells(csv) : objects();
    } catch (Misfit e) {
      throw e.at(survey.file().name());
    }
  }

  /** Whether a longer survey might change how some value is read. */
  boolean isInDoubt() {
    return surveyed.stream()
        .anyMatch(column -> column.ambiguous() != null ? isOpen(column) : showsNothing(column));
  }

  /**
   * Whether it is of dates or fractions, and neither it nor its neighbours show how it spells them.
   */
  private boolean showsNothing(Surveyed column) {
    Notation notation = notation(column.guess);
    return column.isDate
        ? column.guess.dates == 0 && notation.orders() == 0
        : column.isFraction && notation.marks() == 0 && !settings.isJson();
  }

  private boolean isOpen(Surveyed column) {
    Notation own = said().orElse(column.guess.notation());
    int usual = separator == ';' ? Notation.COMMA : Notation.POINT;
    return column.isDate
        ? own.orders() == 0
        : own.marks() == 0 && notation(column.guess).marks() != usual;
  }

  /** Throws if a surveyed value has two readings or a column two notations, as then any row may. */
  void refuseAmbiguity() {
    for (Surveyed column : surveyed) {
      ColumnGuess.Example contrary = column.guess.contrary;
      boolean unsaid =
          column.isDate ? settings.dateOrder == 0 : column.isNumber && settings.decimalMark == 0;
      if (contrary != null && unsaid) {
        throw new Misfit(
                Misfit.quote(contrary.text())
                    + (column.isDate
                        ? " has day and month in another order than the rows above it. Add .withDayFirst() or .withMonthFirst()."
                        : " has another decimal mark than the rows above it. Add .withDecimalMark('.') or .withDecimalMark(',')."))
            .in(column.guess.name)
            .at(survey.file(), contrary.line());
      }
      ColumnGuess.Example example = column.ambiguous();
      if (example == null) {
        continue;
      }
      Notation notation = notation(column.guess);
      try {
        var unused =
            column.isDate
                ? new DateSpellings(settings.dateFormat).read(example.text(), notation.orders())
                : Numerals.plain(example.text(), notation.marks(), separator);
      } catch (Misfit e) {
        throw e.in(column.guess.name).at(survey.file(), example.line());
      }
    }
  }

  private Notation said() {
    return new Notation(settings.decimalMark, settings.dateOrder);
  }

  private Notation notation(@Nullable ColumnGuess guess) {
    return said()
        .orElse(guess == null ? Notation.UNKNOWN : guess.notation())
        .orElse(shown)
        .orElse(plan.notations().getOrDefault(separator, Notation.UNKNOWN))
        // A sheet has no separator to tell what the text 1.234 is.
        .orElse(
            new Notation(settings.kind == FileKind.XLSX ? Notation.POINT | Notation.COMMA : 0, 0));
  }

  private void gather(FieldType type, @Nullable ColumnGuess guess) {
    if (guess == null) {
      return;
    }
    Schema schema = type.getRowSchema();
    if (schema != null) {
      List<@Nullable ColumnGuess> guesses = guesses(schema, guess);
      for (int i = 0; i < guesses.size(); i++) {
        gather(schema.getField(i).getType(), guesses.get(i));
      }
    } else if (type.getCollectionElementType() != null) {
      gather(type.getCollectionElementType(), guess.elements);
    } else {
      Surveyed column =
          new Surveyed(
              type.getTypeName().isNumericType(),
              FRACTIONS.contains(type.getTypeName()),
              Scalars.isDate(type),
              guess);
      surveyed.add(column);
      Notation own = guess.notation();
      shown =
          shown.plus(
              new Notation(column.isNumber ? own.marks() : 0, column.isDate ? own.orders() : 0));
    }
  }

  /** What was surveyed of each of the schema's fields. */
  private static List<@Nullable ColumnGuess> guesses(Schema schema, @Nullable ColumnGuess parent) {
    Map<String, ColumnGuess> fields = parent == null ? Map.of() : parent.fields;
    ColumnNames names = new ColumnNames(fields.keySet());
    List<@Nullable ColumnGuess> guesses = new ArrayList<>();
    for (String field : schema.getFieldNames()) {
      List<String> found = names.closestTo(field);
      guesses.add(found.isEmpty() ? null : fields.get(found.get(0)));
    }
    return guesses;
  }

  private Function<Object, @Nullable Object[]> cells(CsvLayout layout) {
    Schema schema = plan.schema();
    List<String> header = layout.names();
    int[] sources = header.isEmpty() ? new int[0] : plan.sources(header);
    Converter[] converters = fieldConverters(schema, survey.table(), true);
    String file = survey.file().name();
    List<@Nullable ColumnGuess> guesses = guesses(schema, survey.table());
    RecentCells recent = new RecentCells();
    Shortcut[] shortcuts = new Shortcut[sources.length];
    for (int i = 0; i < shortcuts.length; i++) {
      FieldType type = schema.getField(i).getType();
      shortcuts[i] =
          new Shortcut(type, notation(guesses.get(i)), settings, recent, plan.mayBeVersion(i));
      converters[i] = plan.mayBeVersion(i) ? Versions.refusing(converters[i]) : converters[i];
    }
    int[] used = plan.positions();
    return raw -> {
      Records row = (Records) raw;
      @Nullable Object[] values = new Object[used.length];
      for (int i = 0; i < values.length; i++) {
        int field = used[i];
        int source = sources[field];
        Object value = source == Plan.FILE_NAME ? file : shortcuts[field].read(row, source);
        try {
          values[i] = value != null ? value : converters[field].convert(row.value(source));
        } catch (Misfit e) {
          throw (row.filled == 0 ? new Misfit(EMPTY_ROW) : e).in(header.get(source));
        }
      }
      return values;
    };
  }

  private Function<Object, @Nullable Object[]> objects() {
    Schema schema = plan.schema();
    ColumnGuess table = survey.table();
    List<@Nullable ColumnGuess> guesses = guesses(schema, table);
    Set<ColumnGuess> unclaimed = new HashSet<>(table.fields.values());
    guesses.forEach(unclaimed::remove);
    // A key may be absent from every row. Beside a key that no field reads, it is a misspelling.
    for (int i = 0; i < guesses.size() && !plan.inferred() && !unclaimed.isEmpty(); i++) {
      if (guesses.get(i) == null
          && survey.complete()
          && !schema.nameOf(i).equals(settings.fileColumn)) {
        throw plan.noSuchColumn(schema.nameOf(i), List.copyOf(table.fields.keySet()));
      }
    }
    Converter[] converters = fieldConverters(schema, table, true);
    if (settings.fileColumn != null) {
      String file = survey.file().name();
      converters[schema.indexOf(settings.fileColumn)] = raw -> file;
    }
    ObjectConverter objects = new ObjectConverter(schema, converters, plan.inferred());
    int[] used = plan.positions();
    return raw -> objects.fields(raw, used);
  }

  private Converter[] fieldConverters(Schema schema, @Nullable ColumnGuess parent, boolean top) {
    List<@Nullable ColumnGuess> guesses = guesses(schema, parent);

    Converter[] converters = new Converter[guesses.size()];
    for (int i = 0; i < converters.length; i++) {
      Schema.Field field = schema.getField(i);
      boolean inferred = top ? !plan.isDeclared(i) : plan.inferred();
      try {
        converters[i] = converter(field.getType(), guesses.get(i), inferred);
      } catch (Misfit e) {
        throw e.in(field.getName());
      }
    }
    return converters;
  }

  private Converter converter(FieldType type, @Nullable ColumnGuess guess, boolean inferred) {
    Present present =
        switch (type.getTypeName()) {
          case ROW -> {
            Schema schema = requireNonNull(type.getRowSchema());
            Converter[] fields = fieldConverters(schema, guess, false);
            yield nested(new ObjectConverter(schema, fields, inferred)::row);
          }
          case ARRAY, ITERABLE -> {
            FieldType element = requireNonNull(type.getCollectionElementType());
            yield nested(
                Converter.array(
                    converter(element, guess == null ? null : guess.elements, inferred)));
          }
          case MAP -> {
            Converter keys = converter(requireNonNull(type.getMapKeyType()), null, inferred);
            Converter values = converter(requireNonNull(type.getMapValueType()), null, inferred);
            yield nested(Converter.map(keys, values));
          }
          default -> new Scalars(settings, notation(guess), separator, inferred).scalar(type);
        };
    return Converter.of(present, type.getNullable());
  }

  /** In a CSV cell, a list or an object is JSON text. */
  private Present nested(Present present) {
    Converter parsed = Converter.of(present, true);
    return settings.isJson()
        ? present
        : raw -> parsed.convert(raw instanceof String text ? JsonValues.parse(text) : raw);
  }
}
