package dev.beamlab.code;

import dev.beamlab.code.Fingerprint.Sight;
import dev.beamlab.code.KnownTypes.Fact;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.text.DateFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * Looks through values for their {@link Fingerprint}s, and for the user code that they hold. One
 * walk over several values also notices what they share.
 */
final class StateWalk {
  /**
   * How a class's instances are told apart.
   *
   * @param told null if by their contents and fields
   * @param fields null if they are closed
   */
  record Form(@Nullable Fact told, long name, @Nullable List<Field> fields) {}

  /** An object that has been met; its hash is zero until the walk is out of it again. */
  private static final class Met {
    final int number;
    long hash;

    Met(int number) {
      this.number = number;
    }
  }

  private static final ClassValue<Form> FORMS =
      new ClassValue<>() {
        @Override
        protected Form computeValue(Class<?> type) {
          return formOf(type);
        }
      };

  private final long limit;
  private final Set<Piece> code = new LinkedHashSet<>();
  private final IdentityHashMap<Object, Met> met = new IdentityHashMap<>();
  private final Set<Class<?>> types = new HashSet<>();
  private long steps;
  private long identity;
  private Sight sight = Sight.DATA;

  /** Gives up on a value after {@code limit} objects. */
  StateWalk(long limit) {
    this.limit = limit;
  }

  static Form form(Class<?> type) {
    return FORMS.get(type);
  }

  /** The user's classes and functions in the last value. */
  Set<Piece> code() {
    return new LinkedHashSet<>(code);
  }

  /** The classes of the objects met so far. */
  Set<Class<?>> types() {
    return types;
  }

  Fingerprint fingerprint(@Nullable Object value) {
    code.clear();
    steps = 0;
    identity = 0;
    sight = Sight.DATA;
    try {
      long content = hash(value);
      if (sight != Sight.PARTIAL) {
        return new Fingerprint(content, identity, sight);
      }
    } catch (RuntimeException | LinkageError | StackOverflowError changingOrTooDeep) {
      // What could not be read through counts as changed.
    }
    return new Fingerprint(0, 0, Sight.PARTIAL);
  }

  private long hash(@Nullable Object value) {
    if (!spend(1) || value == null) {
      return 0;
    } else if (value instanceof String text) {
      return spend(text.length() / 64) ? hash(text) : 0;
    } else if (value instanceof Integer || value instanceof Long) {
      return mix(value instanceof Long ? 1 : 2, ((Number) value).longValue());
    } else if (value instanceof Double number) {
      return mix(3, Double.doubleToLongBits(number));
    }
    Form form = form(value.getClass());
    types.add(value.getClass());
    if (form.told == Fact.TEXT) {
      return mix(form.name, hash((Object) value.toString()));
    } else if (form.told == Fact.CONSTANT) {
      return form.name;
    }
    Met first = new Met(met.size());
    Met before = met.putIfAbsent(value, first);
    if (before != null) {
      identity = mix(identity, before.number);
      return before.hash;
    }
    first.hash = mix(form.name, value.getClass().isArray() ? array(value) : object(value, form));
    return first.hash;
  }

  private long object(Object value, Form form) {
    Class<?> type = value.getClass();
    if (value instanceof PipelineOptions options && limit > Fingerprint.QUICK) {
      identity = mix(mix(identity, options.getOptionsId()), options.revision());
      return opaque(Sight.OBJECTS);
    } else if (value instanceof Class<?> named) {
      note(named);
      identity = mix(identity, hash(named.getName()));
      return opaque(Sight.OBJECTS);
    } else if (form.told == Fact.UNSEEN || form.fields == null) {
      return opaque(Sight.PARTIAL);
    } else if (form.told == Fact.IDENTITY) {
      identity = mix(identity, System.identityHashCode(value));
      opaque(Sight.OBJECTS);
      // One of Beam's objects may hold one of the user's, which can change.
      boolean deep = value instanceof Serializable && limit > Fingerprint.QUICK;
      return deep ? elements(HeldCode.in(value).objects(), false) : 0;
    }
    if (type.isHidden() || type.isAnonymousClass()) {
      identity = mix(identity, hash(type.getName()));
      opaque(Sight.OBJECTS);
    }
    if (value instanceof SerializedLambda lambda) {
      code.add(Piece.of(lambda));
    } else if (type.isHidden() && UserCode.is(type)) {
      code.add(function(value));
    } else {
      note(type);
    }
    long hash = contents(value);
    for (Field field : form.fields) {
      if (sight == Sight.DATA && KnownTypes.isKit(field.getDeclaringClass())) {
        opaque(value instanceof KV ? Sight.DATA : Sight.OBJECTS);
      }
      hash = mix(hash, hash(RawObjects.get(field, value)));
    }
    return hash;
  }

  /**
   * What the JDK's types say of themselves, where their fields would say too much or too little.
   */
  @SuppressWarnings("JavaUtilDate") // The user's.
  private long contents(Object value) {
    if (value instanceof Map<?, ?> map) {
      long sum = 0;
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        long hash = mix(hash(entry.getKey()), hash(entry.getValue()));
        identity = mix(identity, hash);
        sum += hash;
        if (steps > limit) {
          break;
        }
      }
      if (map instanceof Properties defaulted) {
        sum +=
            elements(
                defaulted.stringPropertyNames().stream().map(defaulted::getProperty).toList(),
                true);
      }
      return mix(sum, hash(map instanceof SortedMap<?, ?> sorted ? sorted.comparator() : null));
    } else if (value instanceof Collection<?> all) {
      Object order = all instanceof SortedSet<?> sorted ? sorted.comparator() : null;
      order = all instanceof PriorityQueue<?> queue ? queue.comparator() : order;
      return mix(elements(all, all instanceof Set), hash(order));
    } else if (value instanceof Enum<?> constant) {
      return hash(constant.name());
    } else if (value instanceof Optional<?> optional) {
      return hash(optional.orElse(null));
    } else if (value instanceof AtomicReference<?> reference) {
      return hash(reference.get());
    } else if (value instanceof Reference<?> reference) {
      return hash(reference.get());
    } else if (value instanceof Date date) {
      return date.getTime();
    } else if (value instanceof Pattern pattern) {
      return mix(hash(pattern.pattern()), pattern.flags());
    } else if (value instanceof DateFormat format && format.getCalendar() != null) {
      Calendar days = format.getCalendar();
      return hash(List.of(days.getTimeZone(), days.isLenient(), days.getFirstDayOfWeek()));
    } else if (value instanceof ByteBuffer bytes && bytes.isDirect()) {
      return spend(bytes.capacity() / 64) ? bytes(bytes.duplicate().clear()) : 0;
    } else if (value instanceof Buffer buffer && buffer.isDirect()) {
      return opaque(Sight.PARTIAL);
    }
    return 0;
  }

  /** Equal sets may be in different orders, since hash codes differ from one loader to the next. */
  private long elements(Iterable<?> elements, boolean anyOrder) {
    long all = 0;
    for (Object element : elements) {
      long hash = hash(element);
      identity = mix(identity, hash);
      all = anyOrder ? all + mix(4, hash) : mix(all, hash);
      if (steps > limit) {
        break;
      }
    }
    return all;
  }

  private long array(Object array) {
    if (array instanceof Object[] objects) {
      return elements(Arrays.asList(objects), false);
    } else if (array instanceof byte[] bytes) {
      return spend(bytes.length / 64) ? bytes(ByteBuffer.wrap(bytes)) : 0;
    }
    long hash = 0;
    for (int i = 0; i < Array.getLength(array) && steps <= limit; i++) {
      hash = mix(hash, hash(Array.get(array, i)));
    }
    return hash;
  }

  private void note(Class<?> type) {
    if (UserCode.is(type)) {
      code.add(Piece.presenceOf(type.getName()));
    }
  }

  private boolean spend(long cost) {
    steps += cost;
    if (steps > limit) {
      sight = Sight.PARTIAL;
    }
    return steps <= limit;
  }

  private long opaque(Sight least) {
    sight = sight.compareTo(least) < 0 ? least : sight;
    return 0;
  }

  /** A lambda that is not serializable does not say which method it is, only in which class. */
  private static Piece function(Object lambda) {
    try {
      Method form = lambda.getClass().getDeclaredMethod("writeReplace");
      form.setAccessible(true);
      return Piece.of((SerializedLambda) form.invoke(lambda));
    } catch (ReflectiveOperationException plain) {
      String name = lambda.getClass().getName();
      return Piece.functionsOf(name.substring(0, name.lastIndexOf("$$Lambda")));
    }
  }

  private static Form formOf(Class<?> type) {
    Fact told =
        KnownTypes.which(
            type, "", Fact.CONSTANT, Fact.TEXT, Fact.UNSEEN, Fact.FIELDS, Fact.IDENTITY);
    if ((UserCode.is(type) && told != Fact.UNSEEN)
        || type.isEnum()
        || type.isHidden()
        || told == Fact.FIELDS) {
      told = null;
    }
    // An export nests the same classes elsewhere, and numbers the anonymous ones anew.
    long name = type.isHidden() ? 0 : hash(type.getSimpleName());
    if (told != null || type.isArray()) {
      return new Form(told, name, List.of());
    }
    boolean saysItself = false;
    for (Class<?> kind :
        List.of(
            Map.class,
            Collection.class,
            Enum.class,
            Optional.class,
            AtomicReference.class,
            Reference.class,
            Pattern.class)) {
      saysItself |= kind.isAssignableFrom(type);
    }
    if (saysItself && KnownTypes.isKit(type)) {
      return new Form(null, name, List.of());
    }
    List<Field> fields = RawObjects.of(type).map(ArrayList::new).orElse(null);
    if (fields != null) {
      boolean whole = saysItself;
      fields.removeIf(field -> isMemo(field, type, whole));
    }
    return new Form(null, name, fields);
  }

  private static boolean isMemo(Field field, Class<?> type, boolean saysItself) {
    Class<?> owner = field.getDeclaringClass();
    if (!KnownTypes.isKit(owner)) {
      return KnownTypes.is(owner, field.getName(), Fact.MEMO);
    }
    return saysItself
        || owner == Date.class
        || KnownTypes.is(type, field.getName(), Fact.MEMO)
        || (Modifier.isTransient(field.getModifiers())
            && Serializable.class.isAssignableFrom(type)
            && !RawObjects.hasOwnSerialForm(type));
  }

  private static long bytes(ByteBuffer bytes) {
    long hash = bytes.remaining();
    while (bytes.hasRemaining()) {
      hash = mix(hash, bytes.remaining() >= Long.BYTES ? bytes.getLong() : bytes.get());
    }
    return hash;
  }

  /** Not {@code hashCode}, under which "Aa" and "BB" are equal. */
  private static long hash(String text) {
    long hash = text.length();
    for (int i = 0; i < text.length(); i++) {
      hash = mix(hash, text.charAt(i));
    }
    return hash;
  }

  private static long mix(long before, long next) {
    long mixed = (Long.rotateLeft(before, 23) + 1) * 0x9E3779B97F4A7C15L + next;
    mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
    return mixed ^ (mixed >>> 29);
  }
}
