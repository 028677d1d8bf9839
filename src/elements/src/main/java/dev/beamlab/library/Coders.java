package dev.beamlab.library;

import dev.beamlab.library.comparison.CoderComparison;
import dev.beamlab.library.records.RecordCoder;
import dev.beamlab.library.records.RecordCoderProvider;
import dev.beamlab.library.records.RecordSchemaProvider;
import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.values.TypeDescriptor;

/**
 * Coders and schemas for Java records.
 *
 * <pre>{@code
 * record Player(String name, int score) {}
 *
 * Pipeline p = Coders.register(Pipeline.create(options));
 * p.apply(Create.of(new Player("owl", 22))).apply(Select.fieldNames("name"));
 * }</pre>
 *
 * <p>A session does this for every pipeline, with the same coders.
 */
public final class Coders {
  private Coders() {}

  /**
   * Lets the pipeline infer a coder and a schema for any record, and a deterministic coder for
   * enums, java.time values, UUIDs and big numbers. A coder named by {@code @DefaultCoder}, or
   * registered after this call, takes precedence.
   *
   * @return the same pipeline
   */
  public static <P extends Pipeline> P register(P pipeline) {
    pipeline.getCoderRegistry().registerCoderProvider(new RecordCoderProvider());
    pipeline.getSchemaRegistry().registerSchemaProvider(new RecordSchemaProvider());
    return pipeline;
  }

  /**
   * The coder for one record class, with its schema.
   *
   * @throws IllegalArgumentException naming the field, if one cannot be encoded
   */
  public static <T> SchemaCoder<T> of(Class<T> recordClass) {
    return of(TypeDescriptor.of(recordClass));
  }

  /** The coder for a generic record, as in {@code new TypeDescriptor<Pair<String, Long>>() {}}. */
  public static <T> SchemaCoder<T> of(TypeDescriptor<T> recordType) {
    return RecordCoder.of(recordType);
  }

  /**
   * Tries each coder that suits these values, which may be of several classes, and reports size,
   * speed, determinism and whether the values come back equal. The result prints as a table.
   */
  public static CoderComparison compare(Object... samples) {
    return compare(Arrays.asList(samples));
  }

  /** Compares the given coders or, if none is given, those that suit the values. */
  public static CoderComparison compare(List<?> samples, Coder<?>... coders) {
    return CoderComparison.of(samples, List.of(coders));
  }
}
