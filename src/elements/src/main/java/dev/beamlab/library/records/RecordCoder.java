package dev.beamlab.library.records;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.beam.sdk.coders.Coder.NonDeterministicException;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * The coder for a record. To Beam it is a SchemaCoder, so every schema transform applies, but it
 * writes the fields directly instead of by way of a Row.
 */
public final class RecordCoder<T> extends SchemaCoder<T> {
  private static final long serialVersionUID = 1;

  private final ValueCoder<T> values;

  private RecordCoder(ValueCoder<T> values) {
    super(
        ((RecordCodec) values.codec).schema(),
        values.getEncodedTypeDescriptor(),
        new ToRow<>(values),
        new FromRow<>(values));
    this.values = values;
  }

  /** Throws IllegalArgumentException, naming the field, if something inside cannot be encoded. */
  public static <T> RecordCoder<T> of(TypeDescriptor<T> type) {
    if (!type.getRawType().isRecord()) {
      throw new IllegalArgumentException(
          type.getRawType().getSimpleName()
              + " is not a record. Declare it as one, or use SerializableCoder, AvroCoder or"
              + " @DefaultSchema.");
    }
    return new RecordCoder<>(new ValueCoder<>(type));
  }

  /**
   * Makes an element of any type that has a schema, and a record with no Row in between. Takes over
   * the fields, which are in the schema's order and as a Row holds them.
   */
  @SuppressWarnings("unchecked") // The codec is that of T.
  public static <T> T make(SchemaCoder<T> coder, @Nullable Object[] fields) {
    if (coder instanceof RecordCoder<T> record) {
      return (T) ((RecordCodec) record.values.codec).fromFields(fields);
    }
    Row row = Row.withSchema(coder.getSchema()).attachValues(Arrays.asList(fields));
    return coder.getFromRowFunction().apply(row);
  }

  @Override
  public void encode(T value, OutputStream out) throws IOException {
    values.encode(value, out);
  }

  @Override
  public T decode(InputStream in) throws IOException {
    return values.decode(in);
  }

  @Override
  public void verifyDeterministic() throws NonDeterministicException {
    values.verifyDeterministic(this);
  }

  @Override
  public boolean consistentWithEquals() {
    return values.consistentWithEquals();
  }

  @Override
  public String toString() {
    return "RecordCoder(" + values.typeName() + ")";
  }

  /** The type alone travels. The schema holds a random id, which would make each copy differ. */
  private Object writeReplace() {
    return new Serialized(getEncodedTypeDescriptor());
  }

  private record Serialized(TypeDescriptor<?> type) implements Serializable {
    private Object readResolve() {
      return of(type);
    }
  }

  private record ToRow<T>(ValueCoder<T> values) implements SerializableFunction<T, Row> {
    @Override
    public Row apply(T value) {
      return ((RecordCodec) values.codec).toField(value);
    }
  }

  private record FromRow<T>(ValueCoder<T> values) implements SerializableFunction<Row, T> {
    @Override
    @SuppressWarnings("unchecked")
    public T apply(Row row) {
      return (T) values.codec.fromField(row);
    }
  }
}
