package dev.beamlab.library.records;

import static java.lang.invoke.MethodHandles.lookup;
import static java.lang.invoke.MethodType.genericMethodType;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A record, or a KV: its fields in order, put together again by the constructor. */
final class RecordCodec implements Codec {
  private final Class<?> type;
  private final RecordComponent[] components;

  /** Each from Object to Object. On Java 17 they are quicker than {@code Field.get}. */
  private final MethodHandle[] getters;

  private final Codec[] codecs;
  private final boolean[] primitive;
  private final Constructor<?> constructor;
  private final Schema schema;

  /** Where our fields are in the rows seen last. Immutable, so threads may race to replace it. */
  private Layout layout;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Layout(Schema schema, int[] positions) {}

  /** Describes a KV, whose own fields are private to Beam. */
  private record Pair(Object key, Object value) {}

  /** Takes a codec for each of {@link #componentsOf}. */
  RecordCodec(Class<?> type, List<Codec> codecs) {
    this.type = type;
    this.components = componentsOf(type);
    this.getters = new MethodHandle[components.length];
    this.codecs = codecs.toArray(new Codec[0]);
    this.primitive = new boolean[components.length];
    Class<?> record = type == KV.class ? Pair.class : type;
    Class<?>[] parameters = new Class<?>[components.length];
    Schema.Builder columns = Schema.builder();
    try {
      for (int i = 0; i < parameters.length; i++) {
        Field field = record.getDeclaredField(components[i].getName());
        field.setAccessible(true);
        MethodHandle getter =
            type == KV.class
                ? lookup().unreflect(KV.class.getMethod(i == 0 ? "getKey" : "getValue"))
                : lookup().unreflectGetter(field);
        getters[i] = getter.asType(genericMethodType(1));
        parameters[i] = field.getType();
        primitive[i] = field.getType().isPrimitive();
        columns.addField(
            RowForm.nameOf(field), codecs.get(i).fieldType().withNullable(!primitive[i]));
      }
      this.constructor = record.getDeclaredConstructor(parameters);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    constructor.setAccessible(true);
    this.schema = columns.build();
    this.layout = layoutOf(schema);
  }

  static RecordComponent[] componentsOf(Class<?> type) {
    return (type == KV.class ? Pair.class : type).getRecordComponents();
  }

  Schema schema() {
    return schema;
  }

  @Override
  public FieldType fieldType() {
    return FieldType.row(schema);
  }

  @Override
  public void write(Object value, ByteWriter out) throws IOException {
    for (int i = 0; i < codecs.length; i++) {
      Object field = get(value, i);
      if (!primitive[i]) {
        out.writeByte(field == null ? 0 : 1);
      }
      if (field != null) {
        codecs[i].write(field, out);
      }
    }
  }

  @Override
  public Object read(ByteReader in) throws IOException {
    @Nullable Object[] values = new Object[codecs.length];
    for (int i = 0; i < values.length; i++) {
      if (primitive[i] || in.readByte() != 0) {
        values[i] = codecs[i].read(in);
      }
    }
    return construct(values);
  }

  @Override
  public Row toField(Object value) {
    @Nullable Object[] values = new Object[codecs.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = toField(value, i);
    }
    return Row.withSchema(schema).attachValues(Arrays.asList(values));
  }

  /** One field of what {@link #toField(Object)} gives. */
  @Nullable Object toField(Object value, int index) {
    Object field = get(value, index);
    return field == null ? null : codecs[index].toField(field);
  }

  /** Matches by name, because Beam's Convert accepts the same fields in any order. */
  @Override
  @SuppressWarnings("ReferenceEquality") // Only a short cut; comparing schemas is slow.
  public Object fromField(Object field) {
    Row row = (Row) field;
    Layout current = layout;
    if (current.schema() != row.getSchema()) {
      current = layoutOf(row.getSchema());
      layout = current;
    }
    @Nullable Object[] values = new Object[codecs.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = row.getValue(current.positions()[i]);
    }
    return fromFields(values);
  }

  /** Takes the fields in order, as a Row holds them, and overwrites the array. */
  Object fromFields(@Nullable Object[] values) {
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value == null && primitive[i]) {
        throw new IllegalArgumentException(
            "%s.%s is of type %s and cannot hold null. Declare it with a boxed type or as an Optional."
                .formatted(type.getSimpleName(), components[i].getName(), components[i].getType()));
      }
      values[i] = value == null ? codecs[i].absent() : codecs[i].fromField(value);
    }
    return construct(values);
  }

  private Layout layoutOf(Schema given) {
    return new Layout(given, schema.getFieldNames().stream().mapToInt(given::indexOf).toArray());
  }

  private @Nullable Object get(Object value, int index) {
    try {
      return (Object) getters[index].invokeExact(value);
    } catch (Throwable e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
  }

  private Object construct(@Nullable Object[] values) {
    try {
      return type == KV.class ? KV.of(values[0], values[1]) : constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      // The user's own validation, which should read as it does anywhere else.
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public List<Codec> parts() {
    return List.of(codecs);
  }

  @Override
  public void explainNondeterminism(String path, List<String> reasons) {
    for (int i = 0; i < codecs.length; i++) {
      codecs[i].explainNondeterminism(path + "." + components[i].getName(), reasons);
    }
  }

  @Override
  public boolean consistentWithEquals() {
    return (type == KV.class || hasGeneratedEquals()) && Codec.super.consistentWithEquals();
  }

  /** The compiler's equals is final. One written by hand may ignore a field that the bytes keep. */
  private boolean hasGeneratedEquals() {
    try {
      return Modifier.isFinal(type.getMethod("equals", Object.class).getModifiers());
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }
}
