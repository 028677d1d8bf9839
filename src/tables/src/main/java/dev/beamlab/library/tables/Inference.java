package dev.beamlab.library.tables;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each column the narrowest type that loses nothing of the values surveyed. */
final class Inference {
  private static final Logger LOG = LoggerFactory.getLogger(Inference.class);

  /** One file's part of a column. */
  private record Part(Survey survey, ColumnGuess guess) {}

  private final ReadSettings settings;
  private final Map<TableFile, Integer> marksInFile = new HashMap<>();

  private Inference(ReadSettings settings) {
    this.settings = settings;
  }

  /** The schema of the files together. Every column is nullable. */
  static Schema schema(List<Survey> surveys, ReadSettings settings) {
    List<Part> tables = surveys.stream().map(survey -> new Part(survey, survey.table())).toList();
    Map<String, List<Part>> columns = columns(tables);
    if (columns.isEmpty()) {
      throw new Misfit("there are no columns to infer. Name a record type to read an empty file.");
    }
    if (columns.size() > ColumnGuess.MAX_COLUMNS) {
      throw new Misfit("there are more than " + ColumnGuess.MAX_COLUMNS + " columns.");
    }
    Inference inference = new Inference(settings);
    return schema(
        columns.keySet(),
        name -> inference.type(name, requireNonNull(columns.get(name))),
        settings);
  }

  /** The schema of these columns, with what the user said of their types and of the file column. */
  static Schema schema(
      Collection<String> columns, Function<String, FieldType> types, ReadSettings settings) {
    Map<String, FieldType> declared = new HashMap<>();
    ColumnNames names = new ColumnNames(columns);
    settings.columnTypes.forEach(
        (name, type) -> {
          String column = names.find(name);
          if (column == null) {
            throw new Misfit(
                "there is no column " + Misfit.quote(name) + " among " + columns + ".");
          }
          declared.put(column, type);
        });
    Schema.Builder schema = Schema.builder();
    columns.forEach(name -> schema.addNullableField(name, declared.computeIfAbsent(name, types)));
    if (settings.fileColumn == null) {
      return schema.build();
    } else if (columns.contains(settings.fileColumn)) {
      throw new Misfit("the file has this column already. Give .withFileColumn another name.")
          .in(settings.fileColumn);
    }
    return schema.addStringField(settings.fileColumn).build();
  }

  /** The columns of numbers that a value beyond the surveys could still show to be versions. */
  static Set<String> possibleVersions(List<Survey> surveys) {
    Map<String, List<Part>> columns =
        columns(surveys.stream().map(survey -> new Part(survey, survey.table())).toList());
    columns
        .entrySet()
        .removeIf(
            column ->
                !Versions.together(
                        column.getKey(),
                        column.getValue().stream().map(part -> part.guess.versions))
                    .areOpen());
    return Set.copyOf(columns.keySet());
  }

  private Schema fields(Map<String, List<Part>> columns) {
    Schema.Builder schema = Schema.builder();
    columns.forEach((name, parts) -> schema.addNullableField(name, type(name, parts)));
    return schema.build();
  }

  /** Lines up the files' columns by name, keeping the first file's spelling and order. */
  private static Map<String, List<Part>> columns(List<Part> tables) {
    Map<String, List<Part>> columns = new LinkedHashMap<>();
    for (Part table : tables) {
      ColumnNames earlier = new ColumnNames(columns.keySet());
      Map<String, ColumnGuess> fields = table.guess.fields;
      fields.forEach(
          (name, guess) -> {
            List<String> same = earlier.spellingsOf(name);
            String key = same.size() == 1 && !fields.containsKey(same.get(0)) ? same.get(0) : name;
            columns.computeIfAbsent(key, k -> new ArrayList<>()).add(new Part(table.survey, guess));
          });
    }
    return columns;
  }

  private FieldType type(String name, List<Part> all) {
    List<Part> parts = all.stream().filter(part -> part.guess.values > 0).toList();
    if (parts.stream().allMatch(p -> p.guess.addresses == p.guess.values)) {
      return FieldType.STRING;
    }
    if (parts.stream().allMatch(p -> p.guess.texts == p.guess.values)) {
      if (parts.stream().allMatch(p -> p.guess.words == 0)) {
        LOG.warn(
            "{}: column {} is read as text, as its cells are. To convert them, read a record or add .withColumn(...).",
            parts.get(0).survey.file().name(),
            Misfit.quote(name));
      }
      return FieldType.STRING;
    }
    if (parts.stream().allMatch(part -> part.guess.objects == part.guess.values)) {
      Map<String, List<Part>> columns = columns(parts);
      return columns.isEmpty() || columns.size() > ColumnGuess.MAX_COLUMNS
          ? FieldType.STRING
          : FieldType.row(fields(columns));
    }
    if (parts.stream().allMatch(part -> part.guess.arrays == part.guess.values)) {
      List<Part> elements =
          parts.stream()
              .map(part -> new Part(part.survey, Objects.requireNonNull(part.guess.elements)))
              .toList();
      return FieldType.array(type(name, elements).withNullable(true));
    }
    if (parts.stream().allMatch(part -> part.guess.booleans == part.guess.values)) {
      return FieldType.BOOLEAN;
    }
    if (settings.dateOrder == 0
        && parts.stream().anyMatch(part -> part.guess.dates > 0 && part.guess.contrary != null)) {
      return FieldType.STRING;
    }
    if (parts.stream().allMatch(part -> part.guess.instants == part.guess.values)) {
      return FieldType.logicalType(new NanosInstant());
    }
    if (parts.stream().allMatch(p -> p.guess.dates == p.guess.values && p.guess.instants == 0)) {
      boolean times = parts.stream().anyMatch(part -> part.guess.times);
      return times
          ? FieldType.logicalType(SqlTypes.DATETIME)
          : FieldType.logicalType(SqlTypes.DATE);
    }
    if (parts.stream().allMatch(part -> numbers(part).count == part.guess.values)
        && parts.stream().anyMatch(part -> part.guess.finite)) {
      String version =
          Versions.together(name, parts.stream().map(part -> part.guess.versions)).telling();
      if (version != null) {
        LOG.warn(
            "{}: column {} is read as text, because {} looks like a version and as a number would lose its last zero. For numbers, add .withColumn({}, FieldType.DOUBLE).",
            parts.get(0).survey.file().name(),
            Misfit.quote(name),
            version,
            Misfit.quote(name));
        return FieldType.STRING;
      }
      return numberType(parts.stream().map(this::numbers).toList());
    }
    warnOfStrayWord(name, parts);
    return FieldType.STRING;
  }

  private static FieldType numberType(List<ColumnGuess.Numbers> numbers) {
    if (numbers.stream().anyMatch(part -> part.fractions)) {
      boolean exact = numbers.stream().anyMatch(part -> part.beyondDouble);
      return exact ? FieldType.DECIMAL : FieldType.DOUBLE;
    }
    // Whole numbers too long for a long are identifiers.
    return numbers.stream().anyMatch(part -> part.beyondLong) ? FieldType.STRING : FieldType.INT64;
  }

  /** The column's numbers under the decimal mark that reading will use. */
  private ColumnGuess.Numbers numbers(Part part) {
    char separator = part.survey.layout().separator();
    int inFile = marksInFile.computeIfAbsent(part.survey.file(), file -> marks(part.survey));
    ColumnGuess guess = part.guess;
    int own = guess.notation().marks();
    int marks = settings.decimalMark != 0 ? settings.decimalMark : own != 0 ? own : inFile;
    if (settings.decimalMark == 0 && own == Notation.COMMA) {
      // Beside decimal points and comma separators, "1,2" is a list.
      boolean list = separator == ',' && inFile != Notation.COMMA;
      return list || !isNumeric(guess, part.survey) ? guess.withPoint : guess.withComma;
    }
    boolean comma = marks == Notation.COMMA || (marks == 0 && separator == ';');
    return comma ? guess.withComma : guess.withPoint;
  }

  private static int marks(Survey survey) {
    int marks = 0;
    for (ColumnGuess column : survey.table().fields.values()) {
      marks |= isNumeric(column, survey) ? column.notation().marks() : 0;
    }
    return marks;
  }

  /** Dots alone, as in 1.234.567, group thousands only beside semicolons or decimal commas. */
  private static boolean isNumeric(ColumnGuess guess, Survey survey) {
    char separator = survey.layout().separator();
    return guess.withPoint.count == guess.values
        || (guess.withComma.count == guess.values
            && guess.addresses < guess.values
            && (guess.decimalCommas
                || separator == ';'
                || (separator != ','
                    && survey.table().fields.values().stream()
                        .anyMatch(
                            other ->
                                other.decimalCommas
                                    && other.withPoint.count < other.values
                                    && other.withComma.count == other.values))));
  }

  /** Warns if a few words among numbers or dates keep a column from their type. */
  private static void warnOfStrayWord(String name, List<Part> parts) {
    for (Part part : parts) {
      ColumnGuess.Example word = part.guess.firstWord;
      boolean few = part.guess.words * 4 <= part.guess.values;
      if (word != null && few && Numerals.plain(word.text(), '.') == null) {
        LOG.warn(
            "{}: column {} is read as text because {} {} has {}. If that stands for a missing"
                + " value, name it in .withNullValues(...).",
            part.survey.file().name(),
            Misfit.quote(name),
            part.survey.file().kind.unit(),
            word.line(),
            Misfit.quote(word.text()));
        return;
      }
    }
  }
}
