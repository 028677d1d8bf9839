package dev.beamlab.views;

import dev.beamlab.code.Holders;
import java.util.regex.Pattern;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.IterableLikeCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.SetCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TypeDescriptor;

/** Names of types as a user would write them, with no packages. */
public final class Types {
  private static final Pattern PACKAGE = Pattern.compile("\\b(?:[a-z_][a-z0-9_]*\\.)+(?=[A-Z])");

  private Types() {}

  /** Drops packages and jshell's holders from every class name in {@code text}. */
  public static String shorten(String text) {
    return PACKAGE.matcher(Holders.userNames(text)).replaceAll("").replaceAll("\\$(?=[A-Z])", ".");
  }

  /** Whether the collection has a coder so far. */
  public static boolean hasCoder(PCollection<?> collection) {
    try {
      return collection.getCoder() != null;
    } catch (IllegalStateException none) {
      return false;
    }
  }

  /** The type of a collection's elements; "?" where Java has erased it. */
  public static String elements(PCollection<?> collection) {
    TypeDescriptor<?> declared = collection.getTypeDescriptor();
    if (hasCoder(collection)) {
      String encoded = of(collection.getCoder());
      if (!encoded.contains("?") || declared == null) {
        return encoded;
      }
    }
    return declared == null ? "?" : of(declared);
  }

  public static String of(Coder<?> coder) {
    // These coders do not report the types of their parts.
    if (coder instanceof KvCoder<?, ?> pair) {
      return "KV<" + of(pair.getKeyCoder()) + ", " + of(pair.getValueCoder()) + ">";
    } else if (coder instanceof NullableCoder<?> nullable) {
      return of(nullable.getValueCoder());
    } else if (coder instanceof IterableLikeCoder<?, ?> many) {
      String kind =
          many instanceof ListCoder ? "List" : many instanceof SetCoder ? "Set" : "Iterable";
      return kind + "<" + of(many.getElemCoder()) + ">";
    } else if (coder instanceof CoGbkResult.CoGbkResultCoder) {
      return "CoGbkResult";
    }
    return of(coder.getEncodedTypeDescriptor());
  }

  public static String of(Schema.FieldType type) {
    Schema.LogicalType<?, ?> logical = type.getLogicalType();
    Schema.FieldType element = type.getCollectionElementType();
    Schema.FieldType key = type.getMapKeyType();
    Schema.FieldType value = type.getMapValueType();
    if (logical != null) {
      return logical.getClass().getSimpleName();
    } else if (element != null) {
      return type.getTypeName() + "<" + of(element) + ">";
    } else if (key != null && value != null) {
      return "MAP<" + of(key) + ", " + of(value) + ">";
    }
    return type.getTypeName().toString();
  }

  private static String of(TypeDescriptor<?> type) {
    return type.hasUnresolvedParameters() ? erased(type) : shorten(type.getType().getTypeName());
  }

  private static String erased(TypeDescriptor<?> type) {
    Class<?> raw = type.getRawType();
    return raw == Object.class ? "?" : shorten(raw.getTypeName()) + "<?>";
  }
}
