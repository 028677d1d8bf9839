package dev.beamlab.engine.runtime;

import static java.lang.invoke.MethodHandles.constant;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;

import dev.beamlab.engine.store.Keys;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Knows the values that cannot be changed, and that come out the same when they are taken apart and
 * put together again: text, numbers, times, enums, and records of those.
 */
final class ConstantValues {
  private static final Set<Class<?>> SCALARS =
      Set.of(
          String.class,
          Integer.class,
          Long.class,
          Double.class,
          Float.class,
          Short.class,
          Byte.class,
          Character.class,
          Boolean.class,
          BigDecimal.class,
          BigInteger.class,
          UUID.class,
          org.joda.time.Instant.class,
          java.time.Instant.class,
          java.time.Duration.class,
          java.time.LocalDate.class,
          java.time.LocalTime.class,
          java.time.LocalDateTime.class,
          java.time.OffsetDateTime.class,
          java.time.ZonedDateTime.class,
          java.time.YearMonth.class);

  /** A record may hold its own kind. */
  private static final int DEEPEST_RECORD = 4;

  private static final ClassValue<MethodHandle> TESTS =
      new ClassValue<>() {
        @Override
        protected MethodHandle computeValue(Class<?> record) {
          try {
            return testOf(record).asType(methodType(boolean.class, Object.class));
          } catch (ReflectiveOperationException | RuntimeException closedToUs) {
            return always(false, Object.class);
          }
        }
      };

  private ConstantValues() {}

  static boolean include(@Nullable Object value) {
    if (value instanceof Record) {
      try {
        return (boolean) TESTS.get(value.getClass()).invokeExact(value);
      } catch (Throwable refusedByItsConstructor) {
        return false;
      }
    }
    return value instanceof String text ? Keys.isWhole(text) : isScalar(value);
  }

  static boolean isScalar(@Nullable Object value) {
    return value == null || value instanceof Enum || SCALARS.contains(value.getClass());
  }

  /** Whether a class's declaration allows for nothing that can be changed. */
  static boolean mayBeOf(Class<?> type) {
    return isBuiltOf(type, record -> true, DEEPEST_RECORD);
  }

  /** Whether, besides, Java serializes it field by field. */
  static boolean isSerializedPlainly(Class<?> type) {
    return isBuiltOf(
        type,
        record ->
            Serializable.class.isAssignableFrom(record)
                && Arrays.stream(record.getDeclaredMethods())
                    .map(Method::getName)
                    .noneMatch(Set.of("writeReplace", "readResolve")::contains),
        DEEPEST_RECORD);
  }

  private static boolean isBuiltOf(Class<?> type, Predicate<Class<?>> records, int depth) {
    if (!type.isRecord()) {
      return type.isPrimitive() || type.isEnum() || SCALARS.contains(type);
    }
    return depth > 0
        && records.test(type)
        && Arrays.stream(type.getRecordComponents())
            .allMatch(part -> isBuiltOf(part.getType(), records, depth - 1));
  }

  /**
   * Decoding runs a record's constructor again, which may change its arguments, so the test does
   * too. As one handle it compiles to a few comparisons, and allocates nothing.
   */
  private static MethodHandle testOf(Class<?> record) throws ReflectiveOperationException {
    MethodHandles.Lookup theirs = MethodHandles.privateLookupIn(record, MethodHandles.lookup());
    RecordComponent[] parts = record.getRecordComponents();
    Class<?>[] types = new Class<?>[parts.length];
    MethodHandle[] getters = new MethodHandle[parts.length];
    MethodHandle same = always(true, record, record);
    for (int i = 0; i < parts.length; i++) {
      types[i] = parts[i].getType();
      getters[i] = theirs.findGetter(record, parts[i].getName(), types[i]);
      MethodHandle kept = filterArguments(comparisonOf(types[i]), 0, getters[i], getters[i]);
      same = guardWithTest(kept, same, always(false, record, record));
    }
    MethodHandle constructor = theirs.findConstructor(record, methodType(void.class, types));
    MethodHandle rebuild =
        permuteArguments(
            filterArguments(constructor, 0, getters),
            methodType(record, record),
            new int[parts.length]);
    return foldArguments(same, rebuild);
  }

  private static MethodHandle comparisonOf(Class<?> type) throws ReflectiveOperationException {
    Class<?> taken =
        type == float.class || type == double.class
            ? double.class
            : type == String.class ? type : type.isPrimitive() ? long.class : Object.class;
    MethodHandle comparison =
        MethodHandles.lookup()
            .findStatic(ConstantValues.class, "isKept", methodType(boolean.class, taken, taken));
    return MethodHandles.explicitCastArguments(comparison, methodType(boolean.class, type, type));
  }

  static boolean isKept(long rebuilt, long field) {
    return rebuilt == field;
  }

  static boolean isKept(double rebuilt, double field) {
    return Double.doubleToRawLongBits(rebuilt) == Double.doubleToRawLongBits(field);
  }

  static boolean isKept(@Nullable String rebuilt, @Nullable String field) {
    return Objects.equals(rebuilt, field) && (field == null || Keys.isWhole(field));
  }

  @SuppressWarnings("ReferenceEquality") // A record's own equals may overlook a field.
  static boolean isKept(@Nullable Object rebuilt, @Nullable Object field) {
    return (rebuilt == field || (isScalar(field) && Objects.equals(rebuilt, field)))
        && include(field);
  }

  private static MethodHandle always(boolean answer, Class<?>... arguments) {
    return dropArguments(constant(boolean.class, answer), 0, arguments);
  }
}
