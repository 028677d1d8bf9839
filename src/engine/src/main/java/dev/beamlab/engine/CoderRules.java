package dev.beamlab.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.beamlab.engine.runtime.SerializedCode;
import java.io.IOException;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.coders.StructuredCoder;
import org.apache.beam.sdk.schemas.SchemaCoder;

/** Refuses, before a run, the coders that could not do their job on a cluster. */
final class CoderRules {
  /** Avro is an extension of Beam, which the engine does not bring. */
  private static final String AVRO_CODER = "org.apache.beam.sdk.extensions.avro.coders.AvroCoder";

  private CoderRules() {}

  static void check(Coder<?> coder) {
    if (coder instanceof CustomCoder && !(coder instanceof SchemaCoder)) {
      // This runner never ships a coder, but every other one does.
      SerializedCode<?> unused = new SerializedCode<>(coder);
      for (Class<?> type = coder.getClass(); type != null; type = type.getSuperclass()) {
        if (type.getName().equals(AVRO_CODER)) {
          requireFields(avroSchemaOf(type, coder), coder, "");
        }
      }
    } else if (coder instanceof StructuredCoder<?> structured) {
      structured.getComponents().forEach(CoderRules::check);
    }
  }

  private static JsonNode avroSchemaOf(Class<?> avroCoder, Coder<?> coder) {
    try {
      // A schema's text is its definition in JSON.
      return new ObjectMapper().readTree(avroCoder.getMethod("getSchema").invoke(coder).toString());
    } catch (ReflectiveOperationException | IOException e) {
      throw new LinkageError("FusedRunner was built for another version of Beam", e);
    }
  }

  /** Avro takes a class of the JDK that it does not know for a record with no fields. */
  private static void requireFields(JsonNode schema, Coder<?> coder, String path) {
    String namespace = schema.path("namespace").asText();
    if (namespace.startsWith("java.") && schema.has("fields") && schema.get("fields").isEmpty()) {
      throw new IllegalArgumentException(
          String.format(
              "AvroCoder cannot keep the field %s%s: it writes nothing of a %s.%s, and reads back"
                  + " a new one. Give the field a type that Avro knows, or an @AvroEncode, or mark"
                  + " it transient.",
              coder.getEncodedTypeDescriptor().getRawType().getSimpleName(),
              path,
              namespace,
              schema.path("name").asText()));
    }
    for (JsonNode field : schema.path("fields")) {
      requireFields(field.path("type"), coder, path + "." + field.path("name").asText());
    }
    for (JsonNode inner :
        schema.isArray() ? schema : List.of(schema.path("items"), schema.path("values"))) {
      if (inner.isContainerNode()) {
        requireFields(inner, coder, path);
      }
    }
  }
}
