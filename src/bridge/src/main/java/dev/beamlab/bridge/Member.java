package dev.beamlab.bridge;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A field, method or constructor on a list of {@link PrivateNames}. A static one takes a null
 * receiver.
 *
 * @param <T> what it holds or gives
 */
public final class Member<T> {
  private final String owner;
  private final String declaration;
  private volatile @Nullable AccessibleObject resolved;

  Member(String owner, String declaration) {
    this.owner = owner;
    this.declaration = declaration;
  }

  /** The field's value, or the call's result, which must not be null. */
  public T get(@Nullable Object receiver, @Nullable Object... arguments) {
    return Objects.requireNonNull(find(receiver, arguments), declaration);
  }

  /** The same where it may be null, and for a method that gives nothing. */
  @SuppressWarnings("unchecked") // The declaration names the type.
  public @Nullable T find(@Nullable Object receiver, @Nullable Object... arguments) {
    AccessibleObject member = resolve();
    try {
      if (member instanceof Method method) {
        return (T) method.invoke(receiver, arguments);
      } else if (member instanceof Constructor<?> constructor) {
        return (T) constructor.newInstance(arguments);
      }
      return (T) ((Field) member).get(receiver);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException thrown
          ? thrown
          : new IllegalStateException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(toString(), e);
    }
  }

  /** Calls a method for its effect. */
  public void call(@Nullable Object receiver, @Nullable Object... arguments) {
    find(receiver, arguments);
  }

  public void set(@Nullable Object receiver, @Nullable T value) {
    try {
      ((Field) resolve()).set(receiver, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError(toString(), e);
    }
  }

  /** The class that declares it. */
  public Class<?> owner() {
    return ((java.lang.reflect.Member) resolve()).getDeclaringClass();
  }

  boolean exists() {
    return lookUp() != null;
  }

  @Override
  public String toString() {
    return declaration + " in " + owner;
  }

  private AccessibleObject resolve() {
    AccessibleObject member = lookUp();
    if (member == null) {
      throw new LinkageError(
          "There is no " + this + ". Put beamlab's jar before any other copy of that class.");
    }
    return member;
  }

  private @Nullable AccessibleObject lookUp() {
    if (resolved == null) {
      try {
        AccessibleObject member = in(Class.forName(owner, false, Member.class.getClassLoader()));
        resolved = member != null && member.trySetAccessible() ? member : null;
      } catch (ReflectiveOperationException | LinkageError absent) {
        return null;
      }
    }
    return resolved;
  }

  private @Nullable AccessibleObject in(Class<?> type) throws NoSuchFieldException {
    if (!declaration.endsWith(")")) {
      Field field = type.getDeclaredField(declaration.substring(declaration.indexOf(' ') + 1));
      return declaration.startsWith(field.getType().getSimpleName() + " ") ? field : null;
    }
    boolean constructs = declaration.startsWith("new(");
    for (Executable each :
        constructs ? type.getDeclaredConstructors() : type.getDeclaredMethods()) {
      if ((constructs || declaration.contains(each.getName())) && declaration.equals(spell(each))) {
        return each;
      }
    }
    return null;
  }

  private static String spell(Executable member) {
    String start =
        member instanceof Method method
            ? method.getReturnType().getSimpleName() + " " + method.getName()
            : "new";
    StringJoiner text = new StringJoiner(", ", start + "(", ")");
    for (Class<?> parameter : member.getParameterTypes()) {
      text.add(parameter.getSimpleName());
    }
    return text.toString();
  }
}
