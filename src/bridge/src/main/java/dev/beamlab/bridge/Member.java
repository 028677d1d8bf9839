package dev.beamlab.bridge;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A private field of a class on the class path. */
public final class Member {
  private final Field field;

  private Member(Field field) {
    this.field = field;
  }

  public static Member of(Class<?> owner, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return new Member(field);
    } catch (NoSuchFieldException e) {
      throw new LinkageError(
          owner.getName()
              + " has no field "
              + name
              + ". Put beamlab's jar before any other copy of it on the class path.",
          e);
    }
  }

  /** Calls the method of {@code owner} with this name and number of arguments. */
  public static @Nullable Object call(
      Class<?> owner, String name, @Nullable Object receiver, Object... args) {
    for (Method method : owner.getDeclaredMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == args.length) {
        try {
          method.setAccessible(true);
          return method.invoke(receiver, args);
        } catch (InvocationTargetException e) {
          throw e.getCause() instanceof RuntimeException thrown
              ? thrown
              : new IllegalStateException(e.getCause());
        } catch (IllegalAccessException e) {
          throw new LinkageError(method.toString(), e);
        }
      }
    }
    throw new LinkageError(owner.getName() + " has no method " + name);
  }

  public @Nullable Object find(@Nullable Object receiver) {
    try {
      return field.get(receiver);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }

  public <T> T get(@Nullable Object receiver, Class<T> type) {
    return type.cast(Objects.requireNonNull(find(receiver)));
  }

  public void set(@Nullable Object receiver, @Nullable Object value) {
    try {
      field.set(receiver, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }

  Class<?> type() {
    return field.getType();
  }
}
