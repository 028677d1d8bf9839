package dev.beamlab.library.elements;

import dev.beamlab.library.records.RowForm;
import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Goes through a value and all that is in it, and makes one result of the parts' results. Each form
 * of text, and equality, is one of these, so they agree on what has fields and what has an order.
 * One walker serves one thread.
 */
public abstract class Walker<R> {
  protected static final int DEEPEST = 64;

  /** What a class of iterables says that it holds. */
  private static final ClassValue<Class<?>> ITEM =
      new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> type) {
          Type item = Iterable.class.getTypeParameters()[0];
          return TypeDescriptor.of(type).resolveType(item).getRawType();
        }
      };

  private final List<Object> enclosing = new ArrayList<>();

  /** Of a null, a number, a text, an array of bytes, or any other value that has no parts. */
  protected abstract R single(@Nullable Object value);

  /** Of an array, an iterable, or a map's entries. Items that are not taken are not walked. */
  protected abstract R items(Object value, Stream<R> items, boolean ordered);

  protected abstract R entry(R key, R value);

  protected abstract R fields(Object value, Map<String, R> fields);

  /** Of a value that holds itself, or at which {@link #stopsAt} stopped. */
  protected abstract R stopped();

  protected boolean stopsAt(int depth) {
    return depth > DEEPEST;
  }

  /** Whether to take a value as it is, though it may have parts. */
  protected boolean isSingle(Object value) {
    return false;
  }

  /**
   * Whether to go into the fields of an object that has a {@code toString} of its own. An element
   * has columns in any case, but what is inside one may be a library's, full of private state.
   */
  protected boolean opens(Object value, Declaration declared) {
    return declared.source() instanceof Coder;
  }

  public final R walk(@Nullable Object given, Declaration declared) {
    Object value = declared.named(given);
    if (value != null && stopsAt(enclosing.size())) {
      return stopped();
    } else if (value == null
        || value instanceof String
        || value instanceof byte[]
        || isSingle(value)) {
      return single(value);
    } else if (RowForm.unwrap(value) != value) {
      return walk(RowForm.unwrap(value), declared.argument(0));
    } else if (enclosing.stream().anyMatch(outer -> outer == value)) {
      return stopped();
    }
    enclosing.add(value);
    R result = parts(value, declared);
    enclosing.remove(enclosing.size() - 1);
    return result;
  }

  private R parts(Object value, Declaration declared) {
    Map<String, R> fields = new LinkedHashMap<>();
    Fields.Visitor visitor = (name, field, type) -> fields.put(name, walk(field, type));
    if (Fields.forEach(value, declared, opens(value, declared), visitor)) {
      return fields(value, fields);
    } else if (value instanceof Map<?, ?> map) {
      Declaration keys = declared.argument(0);
      Declaration values = declared.argument(1);
      return items(
          value,
          map.entrySet().stream()
              .map(e -> entry(walk(e.getKey(), keys), walk(e.getValue(), values))),
          false);
    } else if (!isSequence(value)) {
      return single(value);
    }
    Declaration each = declared.argument(0);
    boolean ordered = !declared.isUnordered() && hasOrder(value);
    return items(value, itemsOf(value).map(item -> walk(item, each)), ordered);
  }

  /** A Path or a JSON node is an iterable of its own kind, and says more in its own words. */
  public static boolean isSequence(Object value) {
    if (value instanceof Iterable && !(value instanceof Collection)) {
      Class<?> item = ITEM.get(value.getClass());
      return item == Object.class || !item.isInstance(value);
    }
    return value instanceof Collection || value.getClass().isArray();
  }

  /** Runners hand groups over in iterables that hold anything, unlike a string of bytes. */
  private static boolean hasOrder(Object sequence) {
    return sequence instanceof List
        || sequence instanceof Queue
        || sequence.getClass().isArray()
        || (!(sequence instanceof Collection) && ITEM.get(sequence.getClass()) != Object.class);
  }

  /** The items of an array or an iterable. */
  public static Stream<?> itemsOf(Object sequence) {
    return sequence instanceof Iterable<?> items
        ? StreamSupport.stream(items.spliterator(), false)
        : IntStream.range(0, Array.getLength(sequence)).mapToObj(i -> Array.get(sequence, i));
  }
}
