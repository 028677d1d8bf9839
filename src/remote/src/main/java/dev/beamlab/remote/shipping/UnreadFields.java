package dev.beamlab.remote.shipping;

import dev.beamlab.code.RawObjects;
import dev.beamlab.code.UserCode;
import dev.beamlab.code.VariableUse;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies the user's objects without the fields that a job never reads, so that a password beside a
 * host's name stays home. An object that the job hands to a library goes whole.
 */
final class UnreadFields {
  private final VariableUse use;
  private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();

  UnreadFields(VariableUse use) {
    this.use = use;
  }

  /** The objects that copies stand for. */
  Set<Object> originals() {
    return copies.keySet();
  }

  /** What to send for the value of this field. */
  @Nullable Object without(Field field, @Nullable Object value) {
    if (value == null || use.escapes(field) || !isPlain(value.getClass())) {
      return value;
    }
    try {
      Object copy = copies.get(value);
      return copy != null ? copy : value instanceof Record ? copyRecord(value) : copy(value);
    } catch (ReflectiveOperationException constructorInsists) {
      return value;
    }
  }

  private Object copy(Object value) throws ReflectiveOperationException {
    Object copy = RawObjects.blank(value.getClass());
    copies.put(value, copy);
    for (Field field : RawObjects.of(value.getClass()).orElseThrow()) {
      RawObjects.set(field, copy, kept(field, value));
    }
    return copy;
  }

  private Object copyRecord(Object value) throws ReflectiveOperationException {
    List<Field> fields = RawObjects.of(value.getClass()).orElseThrow();
    List<@Nullable Object> components = new ArrayList<>();
    fields.forEach(field -> components.add(kept(field, value)));
    Constructor<?> canonical =
        value
            .getClass()
            .getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class<?>[]::new));
    canonical.setAccessible(true);
    Object copy = canonical.newInstance(components.toArray());
    for (Field field : fields) {
      // The constructor may work one component out from another.
      if (use.reads(field) && !Objects.equals(RawObjects.get(field, copy), kept(field, value))) {
        return value;
      }
    }
    copies.put(value, copy);
    return copy;
  }

  private @Nullable Object kept(Field field, Object owner) {
    return use.reads(field)
        ? without(field, RawObjects.get(field, owner))
        : Array.get(Array.newInstance(field.getType(), 1), 0);
  }

  /** Whether only the user's own methods, called by name, can read its fields. */
  private static boolean isPlain(Class<?> type) {
    Class<?> base = type;
    while (UserCode.is(base)) {
      for (var method : base.getDeclaredMethods()) {
        if (Set.of("readObject", "readResolve").contains(method.getName())) {
          return false;
        }
      }
      base = base.getSuperclass();
    }
    return base != type
        && (base == Object.class || base == Record.class)
        && !type.isHidden()
        && Serializable.class.isAssignableFrom(type)
        && !RawObjects.hasOwnSerialForm(type);
  }
}
