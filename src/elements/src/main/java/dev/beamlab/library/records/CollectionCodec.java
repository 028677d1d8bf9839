package dev.beamlab.library.records;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.jspecify.annotations.Nullable;

/** A list, set or other collection. A Row holds a list. */
record CollectionCodec(
    Class<?> type, Codec element, Order order, IntFunction<Collection<@Nullable Object>> create)
    implements Codec {

  /** The codec for a declared type, or null if that is not a collection that we can make. */
  @SuppressWarnings("JdkObsolete") // The user's field asks for the LinkedList.
  static @Nullable CollectionCodec of(Class<?> type, Codec element) {
    if (type == List.class || type == ArrayList.class) {
      return listOf(element);
    } else if (type == Set.class || type == HashSet.class) {
      return setOf(element);
    } else if (type == SortedSet.class || type == NavigableSet.class || type == TreeSet.class) {
      return new CollectionCodec(type, element, Order.NATURAL, size -> new TreeSet<>());
    } else if (type == LinkedHashSet.class) {
      return new CollectionCodec(type, element, Order.LOOSE, LinkedHashSet::new);
    } else if (type == Collection.class || type == Iterable.class) {
      return new CollectionCodec(type, element, Order.LOOSE, ArrayList::new);
    } else if (type == LinkedList.class || type == Deque.class || type == Queue.class) {
      return new CollectionCodec(type, element, Order.FIXED, size -> new LinkedList<>());
    } else if (type == ArrayDeque.class) {
      return new CollectionCodec(type, element, Order.FIXED, ArrayDeque::new);
    }
    return null;
  }

  static CollectionCodec listOf(Codec element) {
    return new CollectionCodec(List.class, element, Order.FIXED, ArrayList::new);
  }

  static CollectionCodec setOf(Codec element) {
    return new CollectionCodec(Set.class, element, Order.NONE, HashSet::new);
  }

  @Override
  public FieldType fieldType() {
    FieldType item = element.fieldType().withNullable(true);
    // So that the order of a group does not come to count once it is in a Row.
    return type == Iterable.class ? FieldType.iterable(item) : FieldType.array(item);
  }

  @Override
  public void write(Object value, ByteWriter out) throws IOException {
    if (value instanceof SortedSet<?> sorted) {
      order.checkComparator(sorted.comparator());
    }
    order.write(elementsOf(value), element::writeNullable, out);
  }

  @Override
  public Collection<@Nullable Object> read(ByteReader in) throws IOException {
    int size = in.readCount();
    Collection<@Nullable Object> elements = create.apply(size);
    for (int i = 0; i < size; i++) {
      elements.add(element.readNullable(in));
    }
    return elements;
  }

  @Override
  public Object toField(Object value) {
    List<@Nullable Object> fields = new ArrayList<>();
    for (Object each : order == Order.NONE ? inByteOrder(value) : (Iterable<?>) value) {
      fields.add(element.toNullableField(each));
    }
    return fields;
  }

  /** Equal sets must make equal lists, or grouping by the field would split them. */
  private Iterable<?> inByteOrder(Object set) {
    try {
      ByteWriter out = new ByteWriter();
      write(set, out);
      return listOf(element).read(new ByteReader(out.toByteArray(), 0));
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  @Override
  public Collection<@Nullable Object> fromField(Object field) {
    Collection<?> fields = elementsOf(field);
    Collection<@Nullable Object> elements = create.apply(fields.size());
    for (Object each : fields) {
      elements.add(element.fromNullableField(each));
    }
    return elements;
  }

  private static Collection<?> elementsOf(Object iterable) {
    if (iterable instanceof Collection<?> collection) {
      return collection;
    }
    List<@Nullable Object> elements = new ArrayList<>();
    ((Iterable<?>) iterable).forEach(elements::add);
    return elements;
  }

  @Override
  public List<Codec> parts() {
    return List.of(element);
  }

  @Override
  public void explainNondeterminism(String path, List<String> reasons) {
    order.explainNondeterminism(path, type, reasons);
    element.explainNondeterminism(path + "[]", reasons);
  }

  @Override
  public boolean consistentWithEquals() {
    boolean definesEquals = List.class.isAssignableFrom(type) || Set.class.isAssignableFrom(type);
    return definesEquals && element.consistentWithEquals();
  }
}
