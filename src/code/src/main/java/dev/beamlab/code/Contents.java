package dev.beamlab.code;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** Looks through an object and all it holds, serializable or not, for its state and its code. */
public final class Contents extends ObjectOutputStream {
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          Class<?> parent = type.getSuperclass();
          List<Field> fields = new ArrayList<>(parent == null ? List.of() : get(parent));
          for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
              fields.add(field);
            }
          }
          return fields;
        }
      };

  private final Set<Piece> code;

  private Contents(OutputStream out, Set<Piece> code) throws IOException {
    super(out);
    this.code = code;
    enableReplaceObject(true);
  }

  /** The session classes and lambdas that {@code value} holds. */
  public static Set<Piece> code(@Nullable Object value) {
    Set<Piece> code = classes(value);
    code.removeIf(piece -> piece.isOnlyPresence());
    return code;
  }

  /** The same, and the holders that made its method references, which reading it back needs. */
  public static Set<Piece> classes(@Nullable Object value) {
    Set<Piece> code = new LinkedHashSet<>();
    write(value, OutputStream.nullOutputStream(), code);
    return code;
  }

  /**
   * A digest of the state of {@code value}. Adds the session code that it holds to {@code code}.
   */
  public static String digest(@Nullable Object value, Set<Piece> code) {
    MessageDigest digest = sha256();
    if (!write(value, new DigestOutputStream(OutputStream.nullOutputStream(), digest), code)) {
      // What could not be read through must count as changed.
      return "unreadable at " + System.nanoTime();
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  public static String digest(byte[] bytes) {
    return HexFormat.of().formatHex(sha256().digest(bytes));
  }

  /** The instance fields that are open to reflection, with their values. */
  public static Map<Field, @Nullable Object> fields(Object value) {
    Map<Field, @Nullable Object> fields = new LinkedHashMap<>();
    forEachField(value, fields::put);
    return fields;
  }

  /** The same, one at a time. */
  public static void forEachField(Object value, BiConsumer<Field, @Nullable Object> visitor) {
    for (Field field : FIELDS.get(value.getClass())) {
      try {
        visitor.accept(field, field.get(value));
      } catch (IllegalAccessException e) {
        throw new LinkageError(field.toString(), e);
      }
    }
  }

  private static boolean write(@Nullable Object value, OutputStream out, Set<Piece> code) {
    try (Contents contents = new Contents(out, code)) {
      contents.writeObject(value);
      return true;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      return false;
    }
  }

  @Override
  protected void annotateClass(Class<?> type) {
    if (Holders.isSession(type.getName())) {
      code.add(Piece.presenceOf(type.getName()));
    }
  }

  @Override
  protected Object replaceObject(Object value) {
    if (value instanceof SerializedLambda lambda && Holders.isSession(lambda.getImplClass())) {
      code.add(new Piece(lambda.getImplClass(), lambda.getImplMethodName()));
    }
    if (value instanceof PipelineOptions options) {
      return options.getOptionsId() + "." + options.revision();
    }
    return value instanceof Serializable ? value : standIn(value);
  }

  /** Something serializable that changes whenever {@code value} does. */
  private Object standIn(Object value) {
    Class<?> type = value.getClass();
    if (value instanceof Collection<?> elements) {
      return elements.toArray();
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().toArray();
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return new Object[] {entry.getKey(), entry.getValue()};
    } else if (value instanceof Optional<?> optional) {
      return optional.stream().toArray();
    } else if (type.isHidden() && Holders.isSession(type.getName())) {
      // A lambda that is not serializable does not say which method it is.
      code.add(new Piece(type.getNestHost().getName(), null));
      return new Object[] {type.getName(), fields(value).values().toArray()};
    } else if (value instanceof Pipeline || type.getModule().isNamed()) {
      return value.toString();
    }
    return new Object[] {type, fields(value).values().toArray()};
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}
