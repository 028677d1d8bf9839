package dev.beamlab.library.elements;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CollectionCoder;
import org.apache.beam.sdk.coders.IterableCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.SetCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.jspecify.annotations.Nullable;

/**
 * What was declared of a value, which says what its class cannot: a runner may hand over a group as
 * a List, and a Row holds an enum as a number.
 *
 * @param source a Coder, a Java type, a schema's FieldType, or null if nothing is known
 */
public record Declaration(@Nullable Object source) {
  public static final Declaration NONE = new Declaration(null);

  public Declaration {
    if (source instanceof NullableCoder<?> nullable) {
      source = nullable.getValueCoder();
    } else if (source instanceof WildcardType wildcard) {
      source = wildcard.getUpperBounds()[0];
    }
  }

  /** That of a type argument: a list's items, a map's or KV's key and value, and so on. */
  public Declaration argument(int index) {
    List<?> arguments = List.of();
    if (source instanceof SchemaCoder<?> schema) {
      return new Declaration(schema.getEncodedTypeDescriptor().getType()).argument(index);
    } else if (source instanceof Coder<?> coder) {
      arguments = coder.getCoderArguments();
    } else if (source instanceof ParameterizedType generic) {
      arguments = List.of(generic.getActualTypeArguments());
    } else if (source instanceof FieldType type) {
      arguments =
          type.getTypeName().isMapType()
              ? Arrays.asList(type.getMapKeyType(), type.getMapValueType())
              : Collections.singletonList(type.getCollectionElementType());
    }
    return index < arguments.size() ? new Declaration(arguments.get(index)) : NONE;
  }

  /** Whether it is a group or a set, whatever class holds the items. */
  boolean isUnordered() {
    Object type = source instanceof ParameterizedType generic ? generic.getRawType() : source;
    return type == Iterable.class
        || type == Collection.class
        || type == Set.class
        || source instanceof IterableCoder
        || source instanceof CollectionCoder
        || source instanceof SetCoder
        || (source instanceof FieldType field && field.getTypeName() == Schema.TypeName.ITERABLE);
  }

  /** The value, with the name in place of the number that a Row holds for an enum. */
  @Nullable Object named(@Nullable Object value) {
    return value instanceof EnumerationType.Value constant
            && source instanceof FieldType type
            && type.getLogicalType() instanceof EnumerationType names
        ? names.toString(constant)
        : value;
  }
}
