package dev.beamlab.library.records;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.Coder.NonDeterministicException;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** The coder for a value on its own, such as an enum, a date or a sealed interface of records. */
final class ValueCoder<T> extends CustomCoder<T> {
  private static final long serialVersionUID = 1;

  private final TypeDescriptor<T> type;
  final transient Codec codec;
  private final boolean consistentWithEquals;

  ValueCoder(TypeDescriptor<T> type) {
    this.type = Codecs.serializable(type);
    this.codec = Codecs.of(this.type);
    this.consistentWithEquals = codec.consistentWithEquals();
  }

  String typeName() {
    return type.getRawType().getSimpleName();
  }

  @Override
  public void encode(@Nullable T value, OutputStream out) throws IOException {
    if (value == null) {
      throw new CoderException(
          "Cannot encode a null " + typeName() + ". To allow nulls, use NullableCoder.of(coder).");
    }
    ByteWriter writer = new ByteWriter();
    codec.write(value, writer);
    writer.writeFrameTo(out);
  }

  @Override
  @SuppressWarnings("unchecked")
  public T decode(InputStream in) throws IOException {
    ByteReader reader = ByteReader.ofFrame(in);
    try {
      Object value = codec.read(reader);
      if (!reader.isAtEnd()) {
        throw new CoderException(notOurBytes());
      }
      return (T) value;
    } catch (IndexOutOfBoundsException e) {
      throw new CoderException(notOurBytes(), e);
    }
  }

  private String notOurBytes() {
    return "These bytes are not a "
        + typeName()
        + ". Have its fields changed since they were written?";
  }

  @Override
  public void verifyDeterministic() throws NonDeterministicException {
    verifyDeterministic(this);
  }

  void verifyDeterministic(Coder<?> blamed) throws NonDeterministicException {
    List<String> reasons = new ArrayList<>();
    codec.explainNondeterminism(typeName(), reasons);
    if (!reasons.isEmpty()) {
      throw new NonDeterministicException(blamed, reasons);
    }
  }

  @Override
  public boolean consistentWithEquals() {
    return consistentWithEquals;
  }

  @Override
  public TypeDescriptor<T> getEncodedTypeDescriptor() {
    return type;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ValueCoder<?> that && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }

  @Override
  public String toString() {
    return "ValueCoder(" + typeName() + ")";
  }

  private Object writeReplace() {
    return new Serialized(type);
  }

  private record Serialized(TypeDescriptor<?> type) implements Serializable {
    private Object readResolve() {
      return new ValueCoder<>(type);
    }
  }
}
