package dev.beamlab.engine.runtime;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks inside the objects of users' classes, to explain or excuse a difference. */
public final class ObjectFields {
  private static final ClassValue<Boolean> HAS_EQUALS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          try {
            return type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
          } catch (NoSuchMethodException e) {
            throw new LinkageError(type.getName(), e);
          }
        }
      };

  private ObjectFields() {}

  /** Whether the object is compared by more than its identity. */
  public static boolean hasEquals(Object object) {
    return HAS_EQUALS.get(object.getClass());
  }

  /** The instance fields that can be read, which those of the JDK's classes cannot. */
  public static Map<Field, @Nullable Object> of(Object object) {
    Map<Field, @Nullable Object> values = new LinkedHashMap<>();
    for (Class<?> type = object.getClass();
        type != null && !type.getModule().isNamed();
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
          try {
            field.setAccessible(true);
            values.put(field, field.get(object));
          } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
          }
        }
      }
    }
    return values;
  }
}
