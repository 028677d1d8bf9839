package dev.beamlab.code;

import dev.beamlab.code.KnownTypes.Fact;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The session variables that some code may change, as they stand, to be put back after it has run.
 * They are put back in place, so that whatever else holds the same objects sees no change either.
 */
public final class SavedVariables {
  /** A variable that was changed, and whether it is now as it was. */
  public record Change(String name, boolean undone) {}

  private record Saved(
      Field variable, @Nullable Object value, Fingerprint before, List<Runnable> undo) {}

  private final List<Saved> saved = new ArrayList<>();
  private final List<String> unsaved = new ArrayList<>();

  public SavedVariables(ReachableCode reach) {
    VariableUse use = new VariableUse(reach);
    Set<Field> suspects = new LinkedHashSet<>(use.changed().keySet());
    suspects.addAll(use.exposed());

    for (Field variable : suspects) {
      Object value = RawObjects.get(variable, null);
      boolean sure = use.changed().containsKey(variable);
      Fingerprint before = sure ? Fingerprint.of(value) : Fingerprint.quick(value);
      if (before.sight() != Fingerprint.Sight.PARTIAL) {
        saved.add(new Saved(variable, value, before, copy(value)));
      } else if (sure) {
        unsaved.add(variable.getName());
      }
    }
  }

  /** Those that it changes and that cannot be put back, as an open file cannot. */
  public List<String> unsaved() {
    return unsaved;
  }

  /** Puts back those that have changed, and names them. The code must have stopped. */
  public List<Change> restore() {
    List<Saved> changed = saved.stream().filter(each -> !isAsBefore(each)).toList();
    List<Change> changes = new ArrayList<>();
    for (Saved each : changed) {
      RawObjects.set(each.variable, null, each.value);
      each.undo.forEach(Runnable::run);
      changes.add(new Change(each.variable.getName(), isAsBefore(each)));
    }
    return changes;
  }

  private static boolean isAsBefore(Saved saved) {
    Object now = RawObjects.get(saved.variable, null);
    Fingerprint after = Fingerprint.of(now);
    return after.isSameAs(saved.before)
        && (now == saved.value || saved.variable.getType().isPrimitive());
  }

  /** What sets each field and element in a value to what it is now. */
  private static List<Runnable> copy(@Nullable Object value) {
    List<Runnable> undo = new ArrayList<>();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> pending = new ArrayDeque<>(value == null ? List.of() : List.of(value));
    while (!pending.isEmpty()) {
      Object object = pending.remove();
      Class<?> type = object.getClass();
      if (!isOwned(type) || !seen.add(object)) {
        continue;
      } else if (type.isArray()) {
        int length = Array.getLength(object);
        Object elements = Array.newInstance(type.getComponentType(), length);
        System.arraycopy(object, 0, elements, 0, length);
        undo.add(() -> System.arraycopy(elements, 0, object, 0, length));
        for (Object element : object instanceof Object[] all ? all : new Object[0]) {
          if (element != null) {
            pending.add(element);
          }
        }
      }
      for (Field field : RawObjects.of(type).orElse(List.of())) {
        Object content = RawObjects.get(field, object);
        boolean primitive = field.getType().isPrimitive();
        undo.add(
            () -> {
              Object now = RawObjects.get(field, object);
              if (primitive ? !Objects.equals(now, content) : now != content) {
                RawObjects.set(field, object, content);
              }
            });
        if (content != null && !primitive) {
          pending.add(content);
        }
      }
    }
    return undo;
  }

  /** Another library's objects may share what they hold with threads that are still running. */
  private static boolean isOwned(Class<?> type) {
    Fact told = StateWalk.form(type).told();
    boolean container = KnownTypes.is(type, "put", Fact.CHANGES);
    return (told == null || (told == Fact.TEXT && container))
        && (type.isArray() || container || type.getClassLoader() == null || UserCode.is(type));
  }
}
