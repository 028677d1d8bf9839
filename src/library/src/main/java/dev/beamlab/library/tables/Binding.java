package dev.beamlab.library.tables;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * Ties one file's columns to a schema, and turns its raw rows into values.
 *
 * <p>A column is read in the notation that the user named, or else the one that its own values
 * show, or else its file's, or else that of the other files.
 */
final class Binding {
  private static final int FILE_NAME = -1;

  private interface Fields {
    @Nullable Object[] of(Object raw);
  }

  final Survey survey;
  private final Plan plan;
  private final ReadSettings settings;
  private final char separator;
  private Notation shown = Notation.UNKNOWN;
  private final Fields rows;

  Binding(Plan plan, Survey survey) {
    this.plan = plan;
    this.survey = survey;
    settings = plan.settings();
    separator = survey.layout().separator();
    try {
      forEachColumn((type, guess) -> shown = shown.plus(evidence(type, guess)));
      rows = survey.layout() instanceof CsvLayout csv ? cells(csv) : objects();
    } catch (Misfit e) {
      throw e.at(survey.file().name());
    }
  }

  /** The schema's fields as a Row holds them. Throws {@link Misfit} if the row does not fit. */
  @Nullable Object[] convert(Object raw) {
    return rows.of(raw);
  }

  /** What the file's columns of numbers and dates show. */
  Notation shown() {
    return shown;
  }

  /** Whether a longer survey might change how some value is read. */
  boolean isInDoubt() {
    boolean[] doubt = {false};
    int usual = separator == ';' ? Notation.COMMA : Notation.POINT;
    forEachColumn(
        (type, guess) -> {
          Notation own = said().orElse(guess.notation());
          boolean marks = own.marks() == 0 && notation(guess).marks() != usual;
          doubt[0] |= type.getTypeName().isNumericType() && guess.ambiguousNumber != null && marks;
          doubt[0] |= Scalars.isDate(type) && guess.ambiguousDate != null && own.orders() == 0;
        });
    return doubt[0];
  }

  /** Throws if a surveyed value has two readings, since then so may any row. */
  void refuseAmbiguity() {
    forEachColumn(
        (type, guess) -> {
          ColumnGuess.Example number = guess.ambiguousNumber;
          ColumnGuess.Example date = guess.ambiguousDate;
          Notation notation = notation(guess);
          if (type.getTypeName().isNumericType() && number != null) {
            attempt(
                guess, number, () -> Numerals.plain(number.text(), notation.marks(), separator));
          } else if (Scalars.isDate(type) && date != null) {
            DateSpellings dates = new DateSpellings(settings.dateFormat);
            attempt(guess, date, () -> dates.read(date.text(), notation.orders()));
          }
        });
  }

  private void attempt(ColumnGuess guess, ColumnGuess.Example example, Runnable reading) {
    try {
      reading.run();
    } catch (Misfit e) {
      throw e.in(guess.name).at(survey.file().name(), example.line());
    }
  }

  private Notation said() {
    return new Notation(settings.decimalMark, settings.dateOrder);
  }

  private Notation notation(@Nullable ColumnGuess guess) {
    return said()
        .orElse(guess == null ? Notation.UNKNOWN : guess.notation())
        .orElse(shown)
        .orElse(plan.notations().getOrDefault(separator, Notation.UNKNOWN));
  }

  private static Notation evidence(FieldType type, ColumnGuess guess) {
    return new Notation(
        type.getTypeName().isNumericType() ? guess.notation().marks() : 0,
        Scalars.isDate(type) ? guess.notation().orders() : 0);
  }

  /** Visits each surveyed column of scalars, at any depth, with the type that it is read as. */
  private void forEachColumn(BiConsumer<FieldType, ColumnGuess> visitor) {
    visit(FieldType.row(plan.schema()), survey.table(), visitor);
  }

  private static void visit(
      FieldType type, @Nullable ColumnGuess guess, BiConsumer<FieldType, ColumnGuess> visitor) {
    if (guess == null) {
      return;
    }
    Schema schema = type.getRowSchema();
    if (schema != null) {
      List<@Nullable ColumnGuess> guesses = guesses(schema, guess);
      for (int i = 0; i < guesses.size(); i++) {
        visit(schema.getField(i).getType(), guesses.get(i), visitor);
      }
    } else if (type.getCollectionElementType() != null) {
      visit(type.getCollectionElementType(), guess.elements, visitor);
    } else {
      visitor.accept(type, guess);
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

  private Fields cells(CsvLayout layout) {
    Schema schema = plan.schema();
    List<String> header = layout.names();
    int[] sources = header.isEmpty() ? new int[0] : sources(header);
    Converter[] converters = fieldConverters(schema, survey.table(), true);
    String file = survey.file().name();
    List<@Nullable ColumnGuess> guesses = guesses(schema, survey.table());
    RecentCells recent = new RecentCells();
    Shortcut[] shortcuts = new Shortcut[sources.length];
    Arrays.setAll(
        shortcuts,
        i ->
            new Shortcut(schema.getField(i).getType(), notation(guesses.get(i)), settings, recent));
    return raw -> {
      CsvRecords row = (CsvRecords) raw;
      @Nullable Object[] values = new Object[sources.length];
      for (int i = 0; i < values.length; i++) {
        int source = sources[i];
        Object value = source == FILE_NAME ? file : shortcuts[i].read(row, source);
        try {
          values[i] = value != null ? value : converters[i].convertOrNull(row.cell(source));
        } catch (Misfit e) {
          throw e.in(header.get(source));
        }
      }
      return values;
    };
  }

  /** The position in the header of each of the schema's fields. */
  private int[] sources(List<String> header) {
    ColumnNames names = new ColumnNames(header);
    Map<String, Integer> positions = new LinkedHashMap<>();
    header.forEach(name -> positions.put(name, positions.size()));
    Set<String> unused = new HashSet<>(header);
    int[] sources = new int[plan.schema().getFieldCount()];
    for (int i = 0; i < sources.length; i++) {
      String field = plan.schema().nameOf(i);
      if (field.equals(settings.fileColumn)) {
        sources[i] = FILE_NAME;
        continue;
      }
      String column =
          plan.inferred() && names.spellingsOf(field).isEmpty() ? null : names.find(field);
      if (column == null) {
        throw noSuchColumn(field, header);
      }
      unused.remove(column);
      sources[i] = Objects.requireNonNull(positions.get(column));
    }
    if (plan.inferred() && !unused.isEmpty()) {
      throw differentColumns(header);
    }
    return sources;
  }

  private Misfit noSuchColumn(String field, List<String> columns) {
    return plan.inferred()
        ? differentColumns(columns)
        : new Misfit(
            String.format(
                "there is no column for the field %s. The columns are %s. Rename the field, or mark"
                    + " it with @SchemaFieldName(\"its column\").",
                Misfit.quote(field), columns));
  }

  private Misfit differentColumns(List<String> columns) {
    return new Misfit(
        String.format(
            "its columns are %s, but the table's are %s. Read files with different columns"
                + " separately or into a record, and apply the read again after a header changes.",
            columns, plan.schema().getFieldNames()));
  }

  private Fields objects() {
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
        throw noSuchColumn(schema.nameOf(i), List.copyOf(table.fields.keySet()));
      }
    }
    Converter[] converters = fieldConverters(schema, table, true);
    if (settings.fileColumn != null) {
      converters[schema.indexOf(settings.fileColumn)] = Converter.always(survey.file().name());
    }
    return new ObjectConverter(schema, converters, plan.inferred())::fields;
  }

  private Converter[] fieldConverters(Schema schema, @Nullable ColumnGuess parent, boolean top) {
    List<@Nullable ColumnGuess> guesses = guesses(schema, parent);
    Set<String> declared = new HashSet<>();
    if (top) {
      ColumnNames names = new ColumnNames(schema.getFieldNames());
      settings.columnTypes.keySet().forEach(name -> declared.addAll(names.closestTo(name)));
    }
    Converter[] converters = new Converter[guesses.size()];
    for (int i = 0; i < converters.length; i++) {
      Schema.Field field = schema.getField(i);
      boolean inferred = plan.inferred() && !declared.contains(field.getName());
      try {
        converters[i] = converter(field.getType(), guesses.get(i), inferred);
      } catch (Misfit e) {
        throw e.in(field.getName());
      }
    }
    return converters;
  }

  private Converter converter(FieldType type, @Nullable ColumnGuess guess, boolean inferred) {
    Converter converter =
        switch (type.getTypeName()) {
          case ROW -> {
            Schema schema = Objects.requireNonNull(type.getRowSchema());
            yield nested(
                new ObjectConverter(schema, fieldConverters(schema, guess, false), inferred));
          }
          case ARRAY, ITERABLE -> {
            FieldType element = Objects.requireNonNull(type.getCollectionElementType());
            yield nested(
                array(converter(element, guess == null ? null : guess.elements, inferred)));
          }
          case MAP ->
              nested(
                  map(
                      converter(Objects.requireNonNull(type.getMapKeyType()), null, inferred),
                      converter(Objects.requireNonNull(type.getMapValueType()), null, inferred)));
          default -> new Scalars(settings, notation(guess), separator, inferred).scalar(type);
        };
    return type.getNullable() ? converter : Converter.required(converter);
  }

  /** In a CSV cell, a list or an object is JSON text. */
  private Converter nested(Converter converter) {
    return settings.json
        ? converter
        : raw -> converter.convertOrNull(raw instanceof String text ? JsonValues.parse(text) : raw);
  }

  private static Converter array(Converter elements) {
    return raw -> {
      if (!(raw instanceof List<?> array)) {
        throw new Misfit(Misfit.quote(raw) + " is not a JSON array.");
      }
      List<@Nullable Object> values = new ArrayList<>(array.size());
      array.forEach(element -> values.add(elements.convertOrNull(element)));
      return values;
    };
  }

  private static Converter map(Converter keys, Converter values) {
    return raw -> {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      ObjectConverter.asObject(raw)
          .forEach((key, value) -> map.put(keys.convertOrNull(key), values.convertOrNull(value)));
      return map;
    };
  }
}
