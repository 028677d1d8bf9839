package dev.beamlab.session.errors;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.RawObjects;
import dev.beamlab.code.UserCode;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Types;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.jspecify.annotations.Nullable;

/** Finds what a step's function holds that cannot be serialized, and the path to it. */
final class Captures {
  /** {@code path} starts at the first object of the session's; {@code field} is its last field. */
  private record Held(Object value, String path, @Nullable Field field) {}

  private Captures() {}

  static Optional<Explanation> explain(Step step) {
    Deque<Held> pending = new ArrayDeque<>();
    for (Node node : Hierarchy.flatten(step.node())) {
      if (Hierarchy.parts(node).isEmpty() && node.getTransform() != null) {
        pending.add(new Held(node.getTransform(), "", null));
      }
    }
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    while (!pending.isEmpty()) {
      Held held = pending.remove();
      Object value = held.value();
      if (!seen.add(value)) {
        continue;
      }
      boolean options = value instanceof PipelineOptions;
      if (!held.path().isEmpty() && (options || !(value instanceof Serializable))) {
        return Optional.of(explain(step, held, options));
      }
      if (value instanceof Serializable && !options) {
        open(held, pending);
      }
    }
    return Optional.empty();
  }

  private static void open(Held held, Deque<Held> pending) {
    Object value = held.value();
    Object contents = value instanceof Map<?, ?> map ? map.values() : value;
    contents = contents instanceof Object[] array ? Arrays.asList(array) : contents;
    if (contents instanceof Collection<?> items) {
      int index = 0;
      for (Object item : items) {
        String path = held.path().isEmpty() ? "" : held.path() + "[" + index++ + "]";
        if (item != null) {
          pending.add(new Held(item, path, held.field()));
        }
      }
      return;
    }
    boolean session = UserCode.is(value.getClass());
    String path = held.path().isEmpty() && session ? name(value.getClass()) : held.path();
    for (Field field : RawObjects.of(value.getClass()).orElse(List.of())) {
      Object content = RawObjects.get(field, value);
      // What the JDK's own classes hold, they know how to write.
      if (content != null
          && !Modifier.isTransient(field.getModifiers())
          && !field.getDeclaringClass().getModule().isNamed()) {
        pending.add(new Held(content, path.isEmpty() ? "" : path + "." + name(field), field));
      }
    }
  }

  private static Explanation explain(Step step, Held held, boolean options) {
    Field field = held.field();
    String type = options ? "PipelineOptions" : name(held.value().getClass());
    String advice;
    if (options) {
      advice =
          "Fix: ask for the options where you use them:\n"
              + "  @ProcessElement public void process(PipelineOptions options, ...)";
    } else if (field == null || field.getName().contains("$")) {
      advice = "Fix: make " + type + " implement Serializable, or create it inside the function.";
    } else {
      String declared = Types.shorten(field.getGenericType().getTypeName());
      advice =
          "Fix: leave the field out, and set it on the worker in a @Setup method:\n"
              + ("  transient " + declared + " " + field.getName() + ";\n")
              + ("Or make " + type + " implement Serializable.");
    }
    return Explanation.of(
        "Step "
            + step
            + " cannot be serialized for its workers: "
            + (held.path() + " holds a " + type + ", which is not Serializable."),
        advice);
  }

  private static String name(Class<?> type) {
    if (type.isHidden()) {
      return "(lambda)";
    }
    return type.isAnonymousClass()
        ? "(anonymous " + type.getSuperclass().getSimpleName() + ")"
        : type.getSimpleName();
  }

  private static String name(Field field) {
    return field
        .getName()
        .replaceFirst("^val\\$", "")
        .replaceFirst("^this\\$\\d+", "(enclosing object)")
        .replaceFirst("^arg\\$(\\d+)", "(captured value $1)");
  }
}
