package dev.beamlab.engine.runtime;

import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.ByteSource;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A serialized snapshot of user code, from which each worker builds its own instance. Copies have
 * the very classes of the original, even where two loaders define the same name.
 */
public final class SerializedCode<T> {
  private final List<Class<?>> classes = new ArrayList<>();
  private final byte[] bytes;

  public SerializedCode(T original) {
    this(original, null);
  }

  /** Passes each object that the original reaches through {@code substitute}. */
  public SerializedCode(T original, @Nullable UnaryOperator<Object> substitute) {
    ByteSink sink = new ByteSink();
    try (ObjectOutputStream out = new Writer(sink, substitute)) {
      out.writeObject(original);
    } catch (IOException e) {
      throw new IllegalArgumentException("unable to serialize " + original, e);
    }
    bytes = sink.toArray();
  }

  @SuppressWarnings("unchecked") // The bytes were written from a T.
  public T build() {
    try (ObjectInputStream in = new Reader()) {
      return (T) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalArgumentException("unable to deserialize " + classes.get(0).getName(), e);
    }
  }

  private final class Writer extends ObjectOutputStream {
    private final @Nullable UnaryOperator<Object> substitute;

    Writer(OutputStream out, @Nullable UnaryOperator<Object> substitute) throws IOException {
      super(out);
      this.substitute = substitute;
      enableReplaceObject(substitute != null);
    }

    @Override
    protected Object replaceObject(Object object) {
      return substitute == null ? object : substitute.apply(object);
    }

    @Override
    protected void annotateClass(Class<?> type) throws IOException {
      writeInt(classes.size());
      classes.add(type);
    }

    @Override
    protected void annotateProxyClass(Class<?> type) throws IOException {
      annotateClass(type);
    }
  }

  private final class Reader extends ObjectInputStream {
    Reader() throws IOException {
      super(new ByteSource(bytes));
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description) throws IOException {
      return classes.get(readInt());
    }

    @Override
    protected Class<?> resolveProxyClass(String[] interfaces) throws IOException {
      return classes.get(readInt());
    }
  }
}
