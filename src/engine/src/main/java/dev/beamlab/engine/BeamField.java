package dev.beamlab.engine;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Every private name of Beam that the engine uses: fields of transforms that have no getters. */
enum BeamField {
  READ_SOURCE("io.BoundedReadFromUnboundedSource", "source"),
  READ_MOST_RECORDS("io.BoundedReadFromUnboundedSource", "maxNumRecords"),
  READ_MOST_TIME("io.BoundedReadFromUnboundedSource", "maxReadTime"),
  MAP("transforms.MapElements$MapDoFn", "outer"),
  MAP_FUNCTION("transforms.MapElements", "fn"),
  FLAT_MAP("transforms.FlatMapElements$FlatMapDoFn", "this$0"),
  FLAT_MAP_FUNCTION("transforms.FlatMapElements", "fn"),
  FILTER("transforms.Filter$1", "this$0"),
  FILTER_FUNCTION("transforms.Filter", "predicate");

  private final String owner;
  private final String field;

  BeamField(String owner, String field) {
    this.owner = "org.apache.beam.sdk." + owner;
    this.field = field;
  }

  @Nullable Object read(@Nullable Object instance) {
    try {
      return resolve().get(instance);
    } catch (IllegalAccessException e) {
      throw new LinkageError(name(), e);
    }
  }

  Field resolve() {
    try {
      Field found = Class.forName(owner).getDeclaredField(field);
      found.setAccessible(true);
      return found;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("FusedRunner was built for another version of Beam", e);
    }
  }
}
