package dev.beamlab.library.records;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.schemas.NoSuchSchemaException;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.SchemaRegistry;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** Finds the codec for a Java type. It depends on the type alone, never on a pipeline. */
final class Codecs {
  /** Past this depth a record is taken to contain itself, with ever new type arguments. */
  private static final int MAX_DEPTH = 24;

  /** Kept with the class itself, so a session's replaced classes are neither confused nor held. */
  private static final ClassValue<Codec> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Codec computeValue(Class<?> type) {
          return new Codecs().find(TypeDescriptor.of(type), type.getSimpleName());
        }
      };

  private final Deque<TypeDescriptor<?>> enclosing = new ArrayDeque<>();

  private Codecs() {}

  static Codec of(Class<?> type) {
    return BY_CLASS.get(type);
  }

  /** Throws IllegalArgumentException, naming the field, if something inside cannot be encoded. */
  static Codec of(TypeDescriptor<?> type) {
    return type.getType() instanceof Class<?> plain
        ? of(plain)
        : new Codecs().find(type, type.getRawType().getSimpleName());
  }

  /** The records and enums that a sealed interface permits; none if it permits anything else. */
  static List<Class<?>> variantsOf(Class<?> type) {
    if (type.isRecord() || type.isEnum()) {
      return List.of(type);
    } else if (!type.isInterface() || !type.isSealed()) {
      return List.of();
    }
    List<Class<?>> variants = new ArrayList<>();
    for (Class<?> permitted : type.getPermittedSubclasses()) {
      List<Class<?>> below = variantsOf(permitted);
      if (below.isEmpty()) {
        return List.of();
      }
      variants.addAll(below);
    }
    variants.sort(Comparator.comparing(Class::getName));
    return variants;
  }

  /** The codec for a class that has no parts, such as a number, a date or an enum; else null. */
  static @Nullable Codec single(Class<?> type) {
    Codec scalar = Scalar.of(type);
    return scalar != null ? scalar : type.isEnum() ? new EnumCodec(type) : TextType.codecOf(type);
  }

  private Codec find(TypeDescriptor<?> type, String path) {
    if (type.getType() instanceof WildcardType wildcard) {
      return find(TypeDescriptor.of(wildcard.getUpperBounds()[0]), path);
    } else if (type.getType() instanceof TypeVariable<?>) {
      return DynamicCodec.ERASED;
    }
    Class<?> raw = type.getRawType();
    if (raw == KV.class || (!raw.isEnum() && !variantsOf(raw).isEmpty())) {
      return composite(type, path);
    }
    Codec single = single(raw);
    Codec codec = single != null ? single : container(type, path);
    return codec != null ? codec : foreign(type, path);
  }

  private Codec composite(TypeDescriptor<?> type, String path) {
    if (enclosing.contains(type) || enclosing.size() > MAX_DEPTH) {
      return new OpaqueType(type);
    }
    enclosing.push(type);
    try {
      if (!type.getRawType().isInterface()) {
        return fields(type, path);
      }
      List<Class<?>> variants = variantsOf(type.getRawType());
      List<Codec> codecs = variants.stream().map(v -> find(TypeDescriptor.of(v), path)).toList();
      return new SealedCodec(new OpaqueType(type).fieldType(), variants, codecs);
    } catch (InaccessibleObjectException e) {
      throw new IllegalArgumentException(path + " cannot be read: " + e.getMessage(), e);
    } finally {
      enclosing.pop();
    }
  }

  private Codec fields(TypeDescriptor<?> type, String path) {
    Class<?> raw = type.getRawType();
    List<Codec> codecs = new ArrayList<>();
    for (RecordComponent field : RecordCodec.componentsOf(raw)) {
      Type declared =
          raw == KV.class ? raw.getTypeParameters()[codecs.size()] : field.getGenericType();
      codecs.add(find(resolve(type, declared), path + "." + field.getName()));
    }
    return new RecordCodec(raw, codecs);
  }

  private @Nullable Codec container(TypeDescriptor<?> type, String path) {
    Class<?> raw = type.getRawType();
    if (raw.isArray()) {
      Codec element = find(requireNonNull(type.getComponentType()), path + "[]");
      return new ArrayCodec(raw.getComponentType(), CollectionCodec.listOf(element));
    } else if (raw == Optional.class) {
      return new OptionalCodec(raw, argument(type, 0, path));
    } else if (OptionalCodec.PRIMITIVE.containsKey(raw)) {
      return OptionalCodec.PRIMITIVE.get(raw);
    } else if (Iterable.class.isAssignableFrom(raw) && raw.getTypeParameters().length == 1) {
      return CollectionCodec.of(raw, argument(type, 0, path + "[]"));
    } else if (Map.class.isAssignableFrom(raw) && raw.getTypeParameters().length == 2) {
      return MapCodec.of(raw, argument(type, 0, path + "{}"), argument(type, 1, path + "{}"));
    }
    return null;
  }

  private Codec argument(TypeDescriptor<?> type, int index, String path) {
    return find(resolve(type, type.getRawType().getTypeParameters()[index]), path);
  }

  private static TypeDescriptor<?> resolve(TypeDescriptor<?> owner, Type member) {
    return member instanceof Class<?> ? TypeDescriptor.of(member) : owner.resolveType(member);
  }

  @SuppressWarnings("unchecked")
  private static Codec foreign(TypeDescriptor<?> type, String path) {
    Class<?> raw = type.getRawType();
    FieldType opaque = new OpaqueType(type).fieldType();
    if (raw == Object.class) {
      return DynamicCodec.ANY;
    } else if (raw == Row.class) {
      // Its schema is not known here, and Java serialization takes that along.
      Coder<?> rows = SerializableCoder.of(Row.class);
      return new ForeignCodec(raw, (Coder<Object>) rows, opaque);
    }
    // Beam would look for the arguments' coders too, and one may be the record being examined.
    TypeDescriptor<Object> known =
        (TypeDescriptor<Object>)
            (Iterable.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw)
                ? TypeDescriptor.of(raw)
                : serializable(type));
    try {
      SchemaCoder<Object> coder = SchemaRegistry.createDefault().getSchemaCoder(known);
      return new ForeignCodec(raw, coder, FieldType.row(coder.getSchema()));
    } catch (NoSuchSchemaException noSchema) {
      try {
        return new ForeignCodec(raw, CoderRegistry.createDefault().getCoder(known), opaque);
      } catch (CannotProvideCoderException noCoder) {
        if (raw.isInterface() && !raw.getName().startsWith("java.")) {
          return DynamicCodec.ANY;
        }
        throw new IllegalArgumentException(
            "%s is a %s, which has no coder. Make it a record or Serializable, or give it a @DefaultCoder."
                .formatted(path, raw.getSimpleName()),
            noCoder);
      }
    }
  }

  /**
   * The same type in a form that can travel to a worker: with no type variable, and not an
   * anonymous class that holds its enclosing object.
   */
  @SuppressWarnings("unchecked")
  static <T> TypeDescriptor<T> serializable(TypeDescriptor<T> type) {
    return (TypeDescriptor<T>)
        TypeDescriptor.of(type.hasUnresolvedParameters() ? type.getRawType() : type.getType());
  }

  /** A sealed interface over records and enums: which one it is, and then its bytes. */
  private record SealedCodec(FieldType fieldType, List<Class<?>> variants, List<Codec> parts)
      implements Codec {
    @Override
    public void write(Object value, ByteWriter out) throws IOException {
      int variant = 0;
      while (!variants.get(variant).isInstance(value)) {
        variant++;
      }
      out.writeUnsigned(variant);
      parts.get(variant).write(value, out);
    }

    @Override
    public Object read(ByteReader in) throws IOException {
      return parts.get((int) in.readUnsigned()).read(in);
    }
  }
}
