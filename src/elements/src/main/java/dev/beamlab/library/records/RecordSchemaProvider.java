package dev.beamlab.library.records;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.JavaBeanSchema;
import org.apache.beam.sdk.schemas.JavaFieldSchema;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaProvider;
import org.apache.beam.sdk.schemas.SchemaRegistry;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Provides records' schemas to whatever asks by class, such as {@code Convert.to(Player.class)}.
 *
 * <p>When Beam infers a coder it asks for a schema first, and wraps any answer in its general
 * SchemaCoder: slower than {@link RecordCoder}, and unfit for keys with a double or a map. No
 * extension point changes that, so this provider declines those callers, and Beam goes on to ask
 * {@link RecordCoderProvider}.
 */
public final class RecordSchemaProvider implements SchemaProvider {

  private static final Set<Class<?>> CODER_INFERENCE =
      Set.of(Create.class, ParDo.class, PCollection.class);

  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  @Override
  public <T> @Nullable Schema schemaFor(TypeDescriptor<T> type) {
    return coderFor(type).map(RecordCoder::getSchema).orElse(null);
  }

  @Override
  public <T> @Nullable SerializableFunction<T, Row> toRowFunction(TypeDescriptor<T> type) {
    return coderFor(type).map(RecordCoder::getToRowFunction).orElse(null);
  }

  @Override
  public <T> @Nullable SerializableFunction<Row, T> fromRowFunction(TypeDescriptor<T> type) {
    return coderFor(type).map(RecordCoder::getFromRowFunction).orElse(null);
  }

  private static <T> Optional<RecordCoder<T>> coderFor(TypeDescriptor<T> type) {
    if (!type.getRawType().isRecord()) {
      return Optional.empty();
    }
    DefaultSchema chosen = type.getRawType().getAnnotation(DefaultSchema.class);
    if (chosen == null ? isInferringCoder() : !seesNoFields(chosen.value())) {
      return Optional.empty();
    }
    try {
      return Optional.of(RecordCoder.of(type));
    } catch (IllegalArgumentException e) {
      // Another provider may know the record; RecordCoderProvider reports the reason.
      return Optional.empty();
    }
  }

  /** These would give a record an empty schema, and so lose its data. */
  private static boolean seesNoFields(Class<?> provider) {
    return provider == JavaFieldSchema.class || provider == JavaBeanSchema.class;
  }

  private static boolean isInferringCoder() {
    return STACK.walk(RecordSchemaProvider::caller).filter(CODER_INFERENCE::contains).isPresent();
  }

  private static Optional<Class<?>> caller(Stream<StackWalker.StackFrame> frames) {
    return frames
        .map(StackWalker.StackFrame::getDeclaringClass)
        .dropWhile(type -> type == RecordSchemaProvider.class || type == SchemaRegistry.class)
        .findFirst()
        .map(type -> type.getEnclosingClass() == null ? type : type.getEnclosingClass());
  }
}
