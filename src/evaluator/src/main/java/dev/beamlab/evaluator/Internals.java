package dev.beamlab.evaluator;

import dev.beamlab.bridge.Member;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Objects;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import org.jspecify.annotations.Nullable;

/** Reaches the private classes and members of {@code jdk.jshell}. */
public final class Internals {
  private Internals() {}

  /** One of a JShell's fields. */
  public static Object part(JShell shell, String field) {
    return Member.of(JShell.class, field).get(shell, Object.class);
  }

  /** Calls a method that gives a value. */
  static Object call(Object receiver, String method, Object... arguments) {
    return Objects.requireNonNull(Member.call(receiver.getClass(), method, receiver, arguments));
  }

  /** Calls a method that gives none. */
  static void tell(Object receiver, String method, Object... arguments) {
    Member.call(receiver.getClass(), method, receiver, arguments);
  }

  static Object make(String type, @Nullable Object... arguments) {
    try {
      for (Constructor<?> constructor : type(type).getDeclaredConstructors()) {
        if (constructor.getParameterCount() == arguments.length) {
          constructor.setAccessible(true);
          return constructor.newInstance(arguments);
        }
      }
      throw new NoSuchMethodException(type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK's jshell makes a " + type + " in another way.", e);
    }
  }

  static Class<?> type(String name) {
    return Objects.requireNonNull(
        Class.forName(JShell.class.getModule(), "jdk.jshell." + name), name);
  }

  /** Lists a snippet among the shell's valid ones. */
  static void install(JShell shell, Snippet snippet) {
    tell(part(shell, "maps"), "installSnippet", snippet);
    Member.call(
        Snippet.class,
        "setCompilationStatus",
        snippet,
        Snippet.Status.VALID,
        List.of(),
        make("DiagList"));
  }
}
