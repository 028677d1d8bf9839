package dev.beamlab.engine;

import java.lang.reflect.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every private name of Beam that the engine uses: fields that have no getters. */
enum BeamField {
  READ_SOURCE("io.BoundedReadFromUnboundedSource", "source"),
  READ_MOST_RECORDS("io.BoundedReadFromUnboundedSource", "maxNumRecords"),
  READ_MOST_TIME("io.BoundedReadFromUnboundedSource", "maxReadTime"),
  MAP("transforms.MapElements$MapDoFn", "outer"),
  MAP_FUNCTION("transforms.MapElements", "fn"),
  FLAT_MAP("transforms.FlatMapElements$FlatMapDoFn", "this$0"),
  FLAT_MAP_FUNCTION("transforms.FlatMapElements", "fn"),
  FILTER("transforms.Filter$1", "this$0"),
  FILTER_FUNCTION("transforms.Filter", "predicate"),
  SINK_HINTS("io.FileBasedSink", "writableByteChannelFactory"),
  PUBSUB_CLIENT("io.gcp.pubsub.PubsubUnboundedSource$PubsubReader", "pubsubClient"),
  PUBSUB_SUBSCRIPTION("io.gcp.pubsub.PubsubUnboundedSource$PubsubReader", "subscription"),
  PUBSUB_DEADLINE_MILLIS("io.gcp.pubsub.PubsubUnboundedSource$PubsubReader", "ackTimeoutMs"),
  PUBSUB_ACKNOWLEDGED("io.gcp.pubsub.PubsubUnboundedSource$PubsubReader", "ackedIds"),
  PUBSUB_CHECKPOINT_IDS("io.gcp.pubsub.PubsubUnboundedSource$PubsubCheckpoint", "safeToAckIds");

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

  Object require(Object instance) {
    return Objects.requireNonNull(read(instance), name());
  }

  /** Whether the object is of the field's class, which need not be on the class path. */
  boolean isOf(Object instance) {
    return instance.getClass().getName().equals(owner);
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
