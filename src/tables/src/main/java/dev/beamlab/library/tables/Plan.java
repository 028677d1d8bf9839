package dev.beamlab.library.tables;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.schemas.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What is settled about a table when its read is applied.
 *
 * @param inferred whether the schema came from the files and not from the user
 * @param notations what the surveyed files with each separator show together, for a file that shows
 *     nothing by itself
 * @param used the fields of the schema that are read, in the order of the output
 */
record Plan(
    ReadSettings settings,
    Schema schema,
    boolean inferred,
    Map<Character, Notation> notations,
    List<String> used)
    implements Serializable {

  private static final int SURVEYED_FILES = 16;

  /** How much of a file each of its readers surveys, unless that leaves its notation in doubt. */
  private static final long FIRST_LOOK = 32 << 10;

  /** Surveys the files, and throws now for what would stop every attempt to read them. */
  static Plan of(List<Metadata> files, ReadSettings settings, @Nullable Schema declared)
      throws IOException {
    List<Survey> surveys = new ArrayList<>();
    List<Metadata> filled = files.stream().filter(file -> file.sizeBytes() > 0).toList();
    List<Metadata> all = filled.isEmpty() ? files : filled;
    boolean everything = settings.sampleSize == Long.MAX_VALUE;
    int count = everything ? all.size() : Math.min(all.size(), SURVEYED_FILES);
    for (int i = 0; i < count; i++) {
      Metadata file = all.get((int) ((long) i * (all.size() - 1) / Math.max(1, count - 1)));
      surveys.add(Survey.of(file, settings, declared, settings.sampleSize / count));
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
            List.copyOf(schema.getFieldNames()));
    for (Survey survey : surveys) {
      Notation shown = new Binding(plan, survey).shown;
      plan.notations.merge(survey.layout().separator(), shown, Notation::plus);
    }
    for (Survey survey : surveys) {
      plan.bind(survey).refuseAmbiguity();
    }
    return plan;
  }

  /** The same table, with only these of its columns in the output. */
  Plan only(List<String> columns) {
    return new Plan(settings, schema, inferred, notations, List.copyOf(columns));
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
