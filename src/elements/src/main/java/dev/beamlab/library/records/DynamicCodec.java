package dev.beamlab.library.records;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.util.common.ReflectHelpers;
import org.apache.beam.sdk.values.TypeDescriptor;

/** A field whose declared type does not say what it holds, so each value names its own type. */
final class DynamicCodec implements Codec {
  /** For Object and interfaces. It takes any value that has a coder, and so is not for keys. */
  static final DynamicCodec ANY = new DynamicCodec(false);

  /**
   * For an erased type argument, as in {@code Create.of(new Pair<>("a", 1))}. Such records must
   * work as keys, so this takes only values that are deterministic.
   */
  static final DynamicCodec ERASED = new DynamicCodec(true);

  private static final ClassValue<List<String>> NONDETERMINISM =
      new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> type) {
          List<String> reasons = new ArrayList<>();
          Codecs.of(type).explainNondeterminism(type.getSimpleName(), reasons);
          return reasons;
        }
      };

  private final boolean deterministic;

  /** The types that a one-byte tag names. The next tag says that a class name follows. */
  private final List<Codec> tagged = new ArrayList<>(List.of(Scalar.values()));

  private final List<Class<?>> containers =
      List.of(List.class, Set.class, Map.class, Optional.class);

  private DynamicCodec(boolean deterministic) {
    this.deterministic = deterministic;
    tagged.add(CollectionCodec.listOf(this));
    tagged.add(CollectionCodec.setOf(this));
    tagged.add(new MapCodec(Map.class, this, this, Order.NONE));
    tagged.add(new OptionalCodec(Optional.class, this));
  }

  @Override
  public FieldType fieldType() {
    return new OpaqueType(TypeDescriptor.of(Object.class)).fieldType();
  }

  @Override
  public void write(Object value, ByteWriter out) throws IOException {
    int tag = tagOf(value);
    out.writeByte(tag);
    if (tag < tagged.size()) {
      tagged.get(tag).write(value, out);
      return;
    }
    Class<?> type = value instanceof Enum<?> e ? e.getDeclaringClass() : value.getClass();
    if (type == Object.class) {
      throw new CoderException("A plain Object holds nothing that could be encoded.");
    }
    if (deterministic && !NONDETERMINISM.get(type).isEmpty()) {
      throw new CoderException(
          "A generic record holds a %s. Give the record's full type, as in Coders.of(new TypeDescriptor<Pair<String, %1$s>>() {})."
              .formatted(type.getSimpleName()));
    }
    out.writeString(type.getName());
    Codecs.of(type).write(value, out);
  }

  private int tagOf(Object value) {
    Scalar scalar = Scalar.of(value.getClass());
    if (scalar != null) {
      return tagged.indexOf(scalar);
    }
    for (int i = 0; i < containers.size(); i++) {
      if (containers.get(i).isInstance(value)) {
        return tagged.size() - containers.size() + i;
      }
    }
    return tagged.size();
  }

  @Override
  public Object read(ByteReader in) throws IOException {
    int tag = in.readByte();
    if (tag < tagged.size()) {
      return tagged.get(tag).read(in);
    }
    try {
      return Codecs.of(Class.forName(in.readString(), false, ReflectHelpers.findClassLoader()))
          .read(in);
    } catch (ClassNotFoundException e) {
      throw new CoderException("A field's class is not on the class path: " + e.getMessage(), e);
    }
  }

  @Override
  public void explainNondeterminism(String path, List<String> reasons) {
    if (!deterministic) {
      reasons.add(
          path + " may hold any class. Declare it with its own type, or as a sealed interface.");
    }
  }

  @Override
  public boolean consistentWithEquals() {
    return false;
  }
}
