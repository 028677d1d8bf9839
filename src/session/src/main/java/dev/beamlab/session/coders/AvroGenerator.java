package dev.beamlab.session.coders;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.compiler.specific.SpecificCompiler;
import org.apache.avro.generic.GenericData;
import org.apache.avro.specific.SpecificFixed;
import org.apache.avro.specific.SpecificRecord;

/** Runs Avro's own compiler on .avsc files. */
public final class AvroGenerator extends Generator {
  private final List<Schema> schemas = new ArrayList<>();

  /** Each file may use the types of those before it. */
  public AvroGenerator(List<Path> named) throws IOException {
    super(named, Schema.class, "avro(\"player.avsc\")");
    Schema.Parser parser = new Schema.Parser();
    for (Path file : files) {
      try {
        schemas.add(parser.parse(file.toFile()));
      } catch (AvroRuntimeException e) {
        Throwable reason = e.getCause() == null ? e : e.getCause();
        String message = String.valueOf(reason.getMessage());
        throw new IllegalArgumentException(
            file.getFileName()
                + " is not a valid Avro schema: "
                + message
                + (message.contains("defined name") || message.contains("Undefined name")
                    ? "\nIf another file defines it, name that file first: avro(\"team.avsc\", \"player.avsc\")."
                    : ""),
            e);
      }
    }
  }

  @Override
  void generate(Path sources, Path scratch, UnaryOperator<String> packages) throws IOException {
    Map<String, Schema> moved = new HashMap<>();
    for (Schema schema : schemas) {
      JsonNode json = new ObjectMapper().readTree(move(schema, packages, moved).toString());
      keepDocsInComments(json);
      SpecificCompiler compiler = new SpecificCompiler(new Schema.Parser().parse(json.toString()));
      compiler.setStringType(GenericData.StringType.String);
      compiler.setEnableDecimalLogicalType(true);
      compiler.setOutputCharacterEncoding("UTF-8");
      compiler.compileToDestination(null, sources.toFile());
    }
  }

  /**
   * Avro pastes doc text into comments, where a closing mark or an escape would turn it to code.
   */
  private static void keepDocsInComments(JsonNode json) {
    if (json instanceof ObjectNode object && json.path("doc").isTextual()) {
      object.put("doc", json.path("doc").asText().replace("*/", "*&#47;").replace("\\u", "&#92;u"));
    }
    if (json.isArray()) {
      json.forEach(AvroGenerator::keepDocsInComments);
    } else if (json.isObject()) {
      List.of("type", "fields", "items", "values")
          .forEach(key -> keepDocsInComments(json.path(key)));
    }
  }

  /** Avro finds a class by its schema's full name, so a new package means a new namespace. */
  private static Schema move(
      Schema schema, UnaryOperator<String> packages, Map<String, Schema> moved) {
    Schema copy =
        switch (schema.getType()) {
          case RECORD, ENUM, FIXED -> moveNamed(schema, packages, moved);
          case ARRAY -> Schema.createArray(move(schema.getElementType(), packages, moved));
          case MAP -> Schema.createMap(move(schema.getValueType(), packages, moved));
          case UNION ->
              Schema.createUnion(
                  schema.getTypes().stream().map(type -> move(type, packages, moved)).toList());
          default -> schema;
        };
    copy.addAllProps(schema);

    return copy;
  }

  private static Schema moveNamed(
      Schema schema, UnaryOperator<String> packages, Map<String, Schema> moved) {
    Schema known = moved.get(schema.getFullName());
    if (known != null) {
      return known;
    }
    String name = schema.getName();
    String original = schema.getNamespace() == null ? "" : schema.getNamespace();
    String space = packages.apply(original);
    Schema copy =
        switch (schema.getType()) {
          case ENUM ->
              Schema.createEnum(
                  name, schema.getDoc(), space, schema.getEnumSymbols(), schema.getEnumDefault());
          case FIXED -> Schema.createFixed(name, schema.getDoc(), space, schema.getFixedSize());
          default -> Schema.createRecord(name, schema.getDoc(), space, schema.isError());
        };
    moved.put(schema.getFullName(), copy);
    schema.getAliases().forEach(copy::addAlias);
    if (!space.equals(original)) {
      // Lets the class read data that was written under the name in the file.
      copy.addAlias(name, original);
    }
    if (schema.getType() == Schema.Type.RECORD) {
      copy.setFields(
          schema.getFields().stream()
              .map(field -> new Schema.Field(field, move(field.schema(), packages, moved)))
              .toList());
    }
    return copy;
  }

  @Override
  boolean isSchemaType(Class<?> generated) {
    return SpecificRecord.class.isAssignableFrom(generated)
        || SpecificFixed.class.isAssignableFrom(generated)
        || generated.isEnum();
  }
}
