package dev.beamlab.library.tables;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.schemas.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What is settled about a table when its read is applied.
 *
 * @param inferred whether the schema came from the files and not from the user
 * @param notations what the surveyed files with each separator show together, for a file that shows
 *     nothing by itself
 * @param possibleVersions columns of numbers that a later value could show to be versions
 * @param used the fields of the schema that are read, in the order of the output
 */
record Plan(
    ReadSettings settings,
    Schema schema,
    boolean inferred,
    Map<Character, Notation> notations,
    Set<String> possibleVersions,
    List<String> used)
    implements Serializable {

  /** Stands for the position of the column that holds the name of the file. */
  static final int FILE_NAME = -1;

  private static final Logger LOG = LoggerFactory.getLogger(Plan.class);

  private static final int SURVEYED_FILES = 16;

  /** How much of a file each of its readers surveys, unless that leaves its notation in doubt. */
  private static final long FIRST_LOOK = 32 << 10;

  /** Surveys the files, and throws now for what would stop every attempt to read them. */
  static Plan of(List<Metadata> files, ReadSettings settings, @Nullable Schema declared)
      throws IOException {
    Shards.refuseMixed(files);
    if (settings.kind.isTyped()) {
      return typed(files, settings, declared);
    }
    List<Metadata> filled = files.stream().filter(file -> file.sizeBytes() > 0).toList();
    List<Metadata> sample = sample(filled.isEmpty() ? files : filled, settings);
    List<Survey> surveys = new ArrayList<>();
    for (Metadata file : sample) {
      surveys.add(Survey.of(file, settings, declared, settings.sampleSize / sample.size()));
    }
    Schema schema;
    try {
      schema = declared != null ? declared : Inference.schema(surveys, settings);
    } catch (Misfit e) {
      throw e.at(surveys.get(0).file().name());
    }
    Plan plan =
        new Plan(
            settings,
            schema,
            declared == null,
            new HashMap<>(),
            declared == null
                    && !surveys.stream().allMatch(Survey::complete)
                    && settings.sampleSize != Long.MAX_VALUE
                ? Inference.possibleVersions(surveys)
                : Set.of(),
            List.copyOf(schema.getFieldNames()));
    for (Survey survey : surveys) {
      Notation shown = new Binding(plan, survey).shown;
      plan.notations.merge(survey.layout().separator(), shown, Notation::plus);
    }
    for (Survey survey : surveys) {
      plan.bind(survey).refuseAmbiguity();
    }
    surveys.forEach(Plan::reportSkipped);
    return plan;
  }

  private static Plan typed(List<Metadata> files, ReadSettings settings, @Nullable Schema declared)
      throws IOException {
    Plan plan =
        declared == null
            ? null
            : new Plan(
                settings,
                declared,
                false,
                Map.of(),
                Set.of(),
                List.copyOf(declared.getFieldNames()));
    // A runner makes no part of an empty file, which would then go unnoticed.
    for (Metadata file :
        Stream.concat(
                sample(files, settings).stream(),
                files.stream().filter(file -> file.sizeBytes() == 0))
            .toList()) {
      try (TypedPart part = new TypedPart(file, settings)) {
        if (plan == null) {
          Schema stored = part.schema();
          Schema schema =
              Inference.schema(
                  stored.getFieldNames(), name -> stored.getField(name).getType(), settings);
          plan =
              new Plan(
                  settings, schema, true, Map.of(), Set.of(), List.copyOf(schema.getFieldNames()));
        }
        part.select(plan, 0, 0);
      } catch (Misfit e) {
        throw e.at(file.resourceId().toString());
      }
    }
    return requireNonNull(plan);
  }

  /** Files from the first to the last, evenly spaced. */
  private static List<Metadata> sample(List<Metadata> all, ReadSettings settings) {
    int count =
        settings.sampleSize == Long.MAX_VALUE ? all.size() : Math.min(all.size(), SURVEYED_FILES);
    return IntStream.range(0, count)
        .mapToObj(i -> all.get((int) ((long) i * (all.size() - 1) / Math.max(1, count - 1))))
        .toList();
  }

  private static void reportSkipped(Survey survey) {
    if (survey.layout() instanceof CsvLayout csv && !csv.skipped().isEmpty()) {
      HeadRow first = csv.skipped().get(0);
      long last = csv.skipped().get(csv.skipped().size() - 1).nextLine() - 1;
      String unit = survey.file().kind.unit();
      LOG.warn(
          "{}: skipped {}, from {}, above the header. To name the header's {} yourself, add .withHeaderLine({}).",
          survey.file().name(),
          last == first.line() ? unit + " " + last : unit + "s " + first.line() + " to " + last,
          Misfit.quote(
              first.cells().stream()
                  .filter(cell -> !cell.isBlank())
                  .collect(Collectors.joining(" | "))),
          unit,
          csv.headerLine());
    }
  }

  boolean mayBeVersion(int field) {
    return possibleVersions.contains(schema.nameOf(field))
        && !isDeclared(field)
        && schema.getField(field).getType().getTypeName() == Schema.TypeName.DOUBLE;
  }

  /** Whether the user gave the type of one of the schema's fields. */
  boolean isDeclared(int field) {
    return !inferred
        || settings.columnTypes.keySet().stream()
            .anyMatch(
                name ->
                    new ColumnNames(schema.getFieldNames())
                        .closestTo(name)
                        .contains(schema.nameOf(field)));
  }

  /** The position in the header of each of the schema's fields. */
  int[] sources(List<String> header) {
    ColumnNames names = new ColumnNames(header);

    Map<String, Integer> positions = new HashMap<>();
    header.forEach(name -> positions.put(name, positions.size()));
    Set<String> unused = new HashSet<>(header);
    int[] sources = new int[schema.getFieldCount()];
    for (int i = 0; i < sources.length; i++) {
      String field = schema.nameOf(i);
      if (field.equals(settings.fileColumn)) {
        sources[i] = FILE_NAME;
        continue;
      }
      String column = inferred && names.spellingsOf(field).isEmpty() ? null : names.find(field);
      if (column == null) {
        throw noSuchColumn(field, header);
      }
      unused.remove(column);
      sources[i] = requireNonNull(positions.get(column));
    }
    if (inferred && !unused.isEmpty()) {
      throw differentColumns(header);
    }
    return sources;
  }

  Misfit noSuchColumn(String field, List<String> columns) {
    return inferred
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
            columns, schema.getFieldNames()));
  }

  /** The same table, with only these of its columns in the output. */
  Plan only(List<String> columns) {
    return new Plan(settings, schema, inferred, notations, possibleVersions, List.copyOf(columns));
  }

  Schema output() {
    return used.equals(schema.getFieldNames())
        ? schema
        : used.stream().map(schema::getField).collect(Schema.toSchema());
  }

  /** The position in the schema of each field of the output. */
  int[] positions() {
    return used.stream().mapToInt(schema::indexOf).toArray();
  }

  /** Prepares to read one file as it is now. */
  Binding bind(Metadata file) throws IOException {
    Binding binding = bind(Survey.of(file, settings, inferred ? null : schema, FIRST_LOOK));
    binding.refuseAmbiguity();
    return binding;
  }

  private Binding bind(Survey survey) {
    Binding binding = new Binding(this, survey);
    return binding.isInDoubt() && !survey.complete() && survey.chars() < ReadSettings.DEFAULT_SAMPLE
        ? new Binding(this, survey.extendedTo(ReadSettings.DEFAULT_SAMPLE, settings))
        : binding;
  }
}
