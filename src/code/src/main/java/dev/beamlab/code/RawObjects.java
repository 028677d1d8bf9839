package dev.beamlab.code;

import java.io.Externalizable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads and sets the fields of any object, the JDK's too. Stock jshell and IJava start their JVM
 * before they read our start-up, so no flag or agent can open the JDK; this does it from inside.
 */
public final class RawObjects {
  private static final int TRUSTED = -1;

  private static final ClassValue<Optional<List<Field>>> FIELDS =
      new ClassValue<>() {
        @Override
        protected Optional<List<Field>> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
              if (!Modifier.isStatic(field.getModifiers())) {
                if (!field.trySetAccessible() && !force(field)) {
                  return Optional.empty();
                }
                fields.add(field);
              }
            }
          }
          return Optional.of(fields);
        }
      };

  private static volatile @Nullable Lookup trusted;

  private RawObjects() {}

  /** The instance fields of a class and its superclasses; empty if this JDK keeps any closed. */
  public static Optional<List<Field>> of(Class<?> type) {
    return FIELDS.get(type);
  }

  /** Takes null as the object of a static field. */
  public static @Nullable Object get(Field field, @Nullable Object object) {
    try {
      if (object == null) {
        field.setAccessible(true);
      }
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }

  public static void set(Field field, @Nullable Object object, @Nullable Object value) {
    try {
      field.set(object, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }

  /** Sets a static field, even a final one. */
  static void setStatic(Field field, @Nullable Object value) {
    try {
      Class<?> accessors = Class.forName("jdk.internal.misc.Unsafe");
      Object unsafe = blank(accessors);
      Class<?> type = field.getType().isPrimitive() ? field.getType() : Object.class;
      String put =
          "put" + (type.isPrimitive() ? StringUtils.capitalize(type.getName()) : "Reference");
      Object offset =
          jdkMethod(accessors, "staticFieldOffset", MethodType.methodType(long.class, Field.class))
              .invoke(unsafe, field);
      jdkMethod(accessors, put, MethodType.methodType(void.class, Object.class, long.class, type))
          .invoke(unsafe, field.getDeclaringClass(), offset, value);
    } catch (Throwable closed) {
      throw new LinkageError(field.toString(), closed);
    }
  }

  /** Whether a class says for itself what serializing it writes. */
  public static boolean hasOwnSerialForm(Class<?> type) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        if (method.getName().equals("writeObject") || method.getName().equals("writeReplace")) {
          return true;
        }
      }
    }
    return Externalizable.class.isAssignableFrom(type);
  }

  /** Whether a class's initializer has run, or may have for all that this JDK tells. */
  static boolean isInitialized(Class<?> type) {
    try {
      Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
      MethodType test = MethodType.methodType(boolean.class, Class.class);
      return !(boolean) jdkMethod(unsafe, "shouldBeInitialized", test).invoke(blank(unsafe), type);
    } catch (Throwable closed) {
      return true;
    }
  }

  /** An instance whose fields are all zero or null. No constructor of its own runs. */
  public static Object blank(Class<?> type) throws ReflectiveOperationException {
    return constructor(type, Object.class.getConstructor()).newInstance();
  }

  /** Finds any method of the JDK's, however private. */
  public static MethodHandle jdkMethod(Class<?> owner, String name, MethodType type)
      throws ReflectiveOperationException {
    Lookup lookup = trusted;
    if (lookup == null) {
      Constructor<?> maker =
          Lookup.class.getDeclaredConstructor(Class.class, Class.class, int.class);
      lookup = (Lookup) constructor(Lookup.class, maker).newInstance(Object.class, null, TRUSTED);
      trusted = lookup;
    }
    return lookup.findVirtual(owner, name, type);
  }

  private static Constructor<?> constructor(Class<?> type, Constructor<?> toCall)
      throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<?>)
        Objects.requireNonNull(
            factory
                .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, toCall));
  }

  private static boolean force(AccessibleObject member) {
    try {
      MethodType type = MethodType.methodType(boolean.class, boolean.class);
      return (boolean)
          jdkMethod(AccessibleObject.class, "setAccessible0", type).invokeExact(member, true);
    } catch (Throwable closed) {
      return false;
    }
  }
}
