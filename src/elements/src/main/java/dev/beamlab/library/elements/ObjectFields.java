package dev.beamlab.library.elements;

import dev.beamlab.library.records.RowForm;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/** The fields of a record or a plain object, by reflection, under their names in a schema. */
final class ObjectFields {
  /** Their classes that have a {@code toString} are single values, such as a window or a time. */
  private static final List<String> PLATFORM =
      List.of("org.apache.beam.", "org.joda.", "com.google.");

  private record Members(Map<String, Field> byName, boolean hasOwnText) {}

  private static final ClassValue<Members> MEMBERS =
      new ClassValue<>() {
        @Override
        protected Members computeValue(Class<?> type) {
          boolean hasOwnText =
              Stream.of(type.getMethods())
                  .filter(m -> m.getName().equals("toString") && m.getParameterCount() == 0)
                  .anyMatch(method -> method.getDeclaringClass() != Object.class);
          boolean single =
              Stream.of(Enum.class, Iterable.class, Map.class, Number.class, CharSequence.class)
                      .anyMatch(kind -> kind.isAssignableFrom(type))
                  || (hasOwnText && PLATFORM.stream().anyMatch(type.getName()::startsWith));
          return new Members(single && !type.isRecord() ? Map.of() : fields(type), hasOwnText);
        }
      };

  private ObjectFields() {}

  /** A parent's come first, and one that is hidden gives way. Those of the JDK are not data. */
  private static Map<String, Field> fields(@Nullable Class<?> type) {
    if (type == null || type.getModule().isNamed()) {
      return new LinkedHashMap<>();
    }
    Map<String, Field> fields = fields(type.getSuperclass());
    for (Field field : type.getDeclaredFields()) {
      boolean skipped = (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) != 0;
      if (!skipped && !field.isSynthetic() && field.trySetAccessible()) {
        fields.put(RowForm.nameOf(field), field);
      }
    }
    return fields;
  }

  static boolean hasOwnText(Object value) {
    return MEMBERS.get(value.getClass()).hasOwnText();
  }

  static boolean forEach(
      Object value, Declaration declared, boolean despiteText, Fields.Visitor visitor) {
    Members members = MEMBERS.get(value.getClass());
    if (members.hasOwnText() && !despiteText && !(value instanceof Record)) {
      return false;
    }
    for (Map.Entry<String, Field> member : members.byName().entrySet()) {
      Type type = member.getValue().getGenericType();
      int argument =
          type instanceof Class ? -1 : List.of(value.getClass().getTypeParameters()).indexOf(type);
      try {
        visitor.visit(
            member.getKey(),
            member.getValue().get(value),
            argument < 0 ? new Declaration(type) : declared.argument(argument));
      } catch (IllegalAccessException e) {
        throw new LinkageError(member.toString(), e);
      }
    }
    return !members.byName().isEmpty();
  }

  static @Nullable FieldType rowOf(TypeDescriptor<?> type, List<Class<?>> enclosing) {
    Class<?> raw = type.getRawType();
    Map<String, Field> fields = MEMBERS.get(raw).byName();
    if (fields.isEmpty() || Modifier.isAbstract(raw.getModifiers()) || enclosing.contains(raw)) {
      return null;
    }
    List<Class<?>> path = new ArrayList<>(enclosing);
    path.add(raw);
    return Fields.row(
        fields.values(), RowForm::nameOf, f -> typeOf(type, f.getGenericType(), path));
  }

  /** What a schema cannot describe, such as a class that holds itself, is text. */
  private static FieldType typeOf(TypeDescriptor<?> owner, Type member, List<Class<?>> path) {
    TypeDescriptor<?> type = owner.resolveType(member);
    Class<?> raw = type.getRawType();
    FieldType found = RowForm.typeOfSingle(raw);
    if (found != null) {
      return found.withNullable(!raw.isPrimitive());
    } else if (raw == Date.class || ReadableInstant.class.isAssignableFrom(raw)) {
      found = FieldType.DATETIME;
    } else if (raw == Optional.class) {
      found = typeOf(type, raw.getTypeParameters()[0], path);
    } else if (raw.isArray()) {
      found = FieldType.array(typeOf(type, raw.getComponentType(), path));
    } else if (raw == Iterable.class || Collection.class.isAssignableFrom(raw)) {
      FieldType item = typeOf(type, Iterable.class.getTypeParameters()[0], path);
      found = new Declaration(raw).isUnordered() ? FieldType.iterable(item) : FieldType.array(item);
    } else if (Map.class.isAssignableFrom(raw)) {
      Type[] parts = Map.class.getTypeParameters();
      found = FieldType.map(typeOf(type, parts[0], path), typeOf(type, parts[1], path));
    } else {
      found = Objects.requireNonNullElse(Fields.typeOf(type, null, path), FieldType.STRING);
    }
    return found.withNullable(true);
  }
}
