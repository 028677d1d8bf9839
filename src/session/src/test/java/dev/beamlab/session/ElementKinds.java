package dev.beamlab.session;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.EnumValue;
import dev.beamlab.library.Coders;
import java.io.Serializable;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.Utf8;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.extensions.avro.coders.AvroCoder;
import org.apache.beam.sdk.extensions.protobuf.DynamicProtoCoder;
import org.apache.beam.sdk.extensions.protobuf.ProtoCoder;
import org.apache.beam.sdk.schemas.JavaFieldSchema;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.SchemaRegistry;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.apache.beam.sdk.schemas.annotations.SchemaFieldName;
import org.apache.beam.sdk.values.Row;

/** Every kind of element that has fields, each with a {@code name} and a {@code number}. */
final class ElementKinds {
  record Kind<T>(String label, Coder<T> coder, BiFunction<String, Integer, T> maker) {
    @Override
    public String toString() {
      return label;
    }
  }

  record Bird(@SchemaFieldName("name") String called, int number) implements Serializable {}

  @DefaultSchema(JavaFieldSchema.class)
  public static final class WithSchema {
    public String name = "";
    public int number;
  }

  static class Named implements Serializable {
    String name = "";
  }

  static final class Pojo extends Named {
    @SuppressWarnings("unused") // Read by reflection.
    private int number;

    Pojo() {}

    Pojo(String name, int number) {
      this.name = name;
      this.number = number;
    }

    @Override
    public String toString() {
      return "a bird";
    }
  }

  /** As Avro's compiler would make it. */
  public static final class Specific extends SpecificRecordBase {
    public static final org.apache.avro.Schema SCHEMA$ = avro(Specific.class.getCanonicalName());

    private Object name = "";
    private Object number = 0;

    @Override
    public org.apache.avro.Schema getSchema() {
      return SCHEMA$;
    }

    @Override
    public Object get(int field) {
      return field == 0 ? name : number;
    }

    @Override
    public void put(int field, Object value) {
      name = field == 0 ? value : name;
      number = field == 1 ? value : number;
    }
  }

  private ElementKinds() {}

  static List<Kind<?>> all() throws Exception {
    // Beam's coder for dynamic messages cannot take Google's own files.
    var file =
        FileDescriptorProto.newBuilder()
            .setName("bird.proto")
            .addMessageType(EnumValue.getDescriptor().toProto().toBuilder().removeField(2));
    Descriptor bird =
        FileDescriptor.buildFrom(file.build(), new FileDescriptor[0]).getMessageTypes().get(0);
    Schema schema = Schema.builder().addStringField("name").addInt32Field("number").build();
    org.apache.avro.Schema generic = avro("Generic");
    return List.of(
        new Kind<>(
            "Row",
            SchemaCoder.of(schema),
            (name, n) -> Row.withSchema(schema).addValues(name, n).build()),
        new Kind<>("record", Coders.of(Bird.class), Bird::new),
        new Kind<>("nullable record", NullableCoder.of(Coders.of(Bird.class)), Bird::new),
        new Kind<>("serialized record", SerializableCoder.of(Bird.class), Bird::new),
        new Kind<>(
            "schema class",
            SchemaRegistry.createDefault().getSchemaCoder(WithSchema.class),
            ElementKinds::withSchema),
        new Kind<>("POJO", SerializableCoder.of(Pojo.class), Pojo::new),
        new Kind<>("Avro by reflection", AvroCoder.reflect(Pojo.class), Pojo::new),
        new Kind<GenericRecord>(
            "Avro generic",
            AvroCoder.of(generic),
            (name, n) ->
                new GenericRecordBuilder(generic)
                    .set("name", new Utf8(name))
                    .set("number", n)
                    .build()),
        new Kind<>("Avro specific", AvroCoder.specific(Specific.class), ElementKinds::specific),
        new Kind<>("Protobuf", ProtoCoder.of(EnumValue.class), ElementKinds::message),
        new Kind<DynamicMessage>(
            "dynamic Protobuf",
            DynamicProtoCoder.of(bird),
            (name, n) ->
                DynamicMessage.newBuilder(bird)
                    .setField(bird.findFieldByName("name"), name)
                    .setField(bird.findFieldByName("number"), n)
                    .build()));
  }

  private static org.apache.avro.Schema avro(String name) {
    return SchemaBuilder.record(name)
        .fields()
        .requiredString("name")
        .requiredInt("number")
        .endRecord();
  }

  private static WithSchema withSchema(String name, int number) {
    WithSchema bird = new WithSchema();
    bird.name = name;
    bird.number = number;
    return bird;
  }

  private static Specific specific(String name, int number) {
    Specific bird = new Specific();
    bird.put(0, name);
    bird.put(1, number);
    return bird;
  }

  private static EnumValue message(String name, int number) {
    return EnumValue.newBuilder().setName(name).setNumber(number).build();
  }
}
