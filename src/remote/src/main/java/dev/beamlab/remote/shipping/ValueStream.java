package dev.beamlab.remote.shipping;

import dev.beamlab.code.RawObjects;
import dev.beamlab.code.UserCode;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serializes values for {@link WorkerState#read}, and after them each field of the user's that the
 * job reads and serialization would leave out.
 */
final class ValueStream extends ObjectOutputStream {
  private final Set<Field> read;
  private final Set<Object> met = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<@Nullable Object[]> leftOut = new ArrayDeque<>();

  private ValueStream(OutputStream out, Set<Field> read) throws IOException {
    super(out);
    this.read = read;
    enableReplaceObject(true);
  }

  /** Returns the objects that were written, but for text and numbers inside others. */
  static Set<Object> write(List<@Nullable Object> values, Set<Field> read, OutputStream out)
      throws IOException {
    try (ValueStream stream = new ValueStream(out, read)) {
      stream.writeObject(values.toArray());
      while (!stream.leftOut.isEmpty()) {
        stream.writeObject(stream.leftOut.remove());
      }
      stream.writeObject(null);
      values.stream().filter(String.class::isInstance).forEach(stream.met::add);
      return stream.met;
    }
  }

  @Override
  protected Object replaceObject(Object object) {
    Class<?> type = object.getClass();
    boolean plain =
        type == String.class || type == Integer.class || type == Long.class || type == Double.class;
    if (!plain
        && !(object instanceof Enum)
        && met.add(object)
        && UserCode.is(type)
        && !type.isRecord()) {
      for (Field field : RawObjects.of(type).orElse(List.of())) {
        Class<?> owner = field.getDeclaringClass();
        Object value = RawObjects.get(field, object);
        if (read.contains(field) && isLeftOut(field) && !isMadeAnew(owner, value)) {
          leftOut.add(new Object[] {object, owner, field.getName(), value});
        }
      }
    }
    return object;
  }

  private static boolean isLeftOut(Field field) {
    Class<?> owner = field.getDeclaringClass();
    return Modifier.isTransient(field.getModifiers())
        || !Serializable.class.isAssignableFrom(owner)
        || RawObjects.hasOwnSerialForm(owner);
  }

  /** A class that reads itself back is trusted to rebuild what could not have been sent. */
  private static boolean isMadeAnew(Class<?> owner, @Nullable Object value) {
    return value != null
        && !(value instanceof Serializable)
        && Stream.of(owner.getDeclaredMethods()).anyMatch(m -> m.getName().equals("readObject"));
  }
}
