package dev.beamlab.code.journal;

import dev.beamlab.code.Contents;
import java.io.File;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * A hash of all that a value holds, cheap enough to take after every snippet. It runs none of the
 * user's code.
 */
public record State(long hash, Sight sight) {
  /** How much of the value the hash stands for, from most to least. */
  public enum Sight {
    /** Data alone: the same value has the same hash, whichever loader its classes are from. */
    DATA,
    /** It holds functions or parts of a pipeline, which count by identity. */
    IDENTITY,
    /** It is too large or cannot be looked into, so a change may go unseen. */
    PARTIAL
  }

  private static final int MOST_OBJECTS = 20_000;
  private static final int DEEPEST = 100;
  private static final List<Class<?>> TOLD_BY_TEXT =
      List.of(
          CharSequence.class,
          Number.class,
          Boolean.class,
          Character.class,
          Path.class,
          File.class,
          URI.class,
          UUID.class,
          Pattern.class,
          Locale.class,
          Charset.class,
          Date.class,
          BitSet.class,
          AtomicBoolean.class);

  public static State of(@Nullable Object value) {
    Walk walk = new Walk();
    try {
      long hash = walk.hash(value);
      return new State(walk.sight == Sight.PARTIAL ? 0 : hash, walk.sight);
    } catch (RuntimeException | LinkageError changingOrUnloadable) {
      return new State(0, Sight.PARTIAL);
    }
  }

  private static final class Walk {
    private final Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>());
    private Sight sight = Sight.DATA;
    private int objects;

    long hash(@Nullable Object value) {
      if (++objects > MOST_OBJECTS || open.size() > DEEPEST) {
        sight = Sight.PARTIAL;
      }
      if (value == null || sight == Sight.PARTIAL) {
        return 0;
      } else if (value instanceof String text) {
        return mix(text.hashCode(), text.length());
      } else if (value instanceof Enum<?> constant) {
        return hash(constant.name());
      } else if (!open.add(value)) {
        return 1;
      }
      long hash = value.getClass().getName().startsWith("java.") ? ofJdk(value) : ofOther(value);
      open.remove(value);
      return hash;
    }

    private long ofJdk(Object value) {
      long sum = 0;
      if (value instanceof Set<?> || value instanceof Map<?, ?>) {
        // Their order may follow hash codes, which differ from one loader to the next.
        for (Object each : value instanceof Map<?, ?> map ? map.entrySet() : (Set<?>) value) {
          sum += mix(7, hash(each));
          if (sight == Sight.PARTIAL) {
            break;
          }
        }
        return sum;
      } else if (value instanceof Collection<?> elements) {
        return inOrder(elements);
      } else if (value instanceof Map.Entry<?, ?> entry) {
        return mix(hash(entry.getKey()), hash(entry.getValue()));
      } else if (value instanceof Optional<?> optional) {
        return hash(optional.orElse(null));
      } else if (value instanceof AtomicReference<?> reference) {
        return hash(reference.get());
      } else if (value instanceof Class<?> || value.getClass().isHidden()) {
        return identity(value);
      } else if (value.getClass().getName().startsWith("java.time.") || isText(value)) {
        return hash(value.toString());
      }
      sight = Sight.PARTIAL;
      return 0;
    }

    private long ofOther(Object value) {
      Class<?> type = value.getClass();
      if (type.isArray()) {
        long hash = 0;
        for (int i = 0; i < Array.getLength(value) && sight != Sight.PARTIAL; i++) {
          hash = mix(hash, hash(Array.get(value, i)));
        }
        return hash;
      } else if (value instanceof KV<?, ?> pair) {
        return mix(hash(pair.getKey()), hash(pair.getValue()));
      } else if (type.getName().startsWith("org.joda.time.") || value instanceof Path) {
        return value.getClass().getName().contains(".format.")
            ? identity(value)
            : hash(value.toString());
      } else if (type.getModule().isNamed() || Proxy.isProxyClass(type)) {
        sight = Sight.PARTIAL;
        return 0;
      } else if (type.isHidden() || isBeams(type)) {
        return identity(value);
      }
      long hash = 0;
      for (var field : Contents.fields(value).entrySet()) {
        Class<?> owner = field.getKey().getDeclaringClass();
        if (isBeams(owner)) {
          hash = mix(hash, identity(value));
        } else if (!field.getKey().isSynthetic() && !owner.getName().startsWith("java.")) {
          hash = mix(hash, hash(field.getValue()));
        }
      }
      // The fields that it inherits from the JDK are closed.
      Class<?> parent = type;
      while (!parent.getName().startsWith("java.")) {
        parent = parent.getSuperclass();
      }
      if (parent != Object.class && parent != Record.class) {
        sight = Sight.PARTIAL;
      }
      return hash;
    }

    private long inOrder(Collection<?> elements) {
      long hash = 0;
      for (Object each : elements) {
        hash = mix(hash, hash(each));
        if (sight == Sight.PARTIAL) {
          break;
        }
      }
      return hash;
    }

    private long identity(Object value) {
      sight = sight == Sight.DATA ? Sight.IDENTITY : sight;
      return System.identityHashCode(value);
    }

    private static boolean isText(Object value) {
      for (Class<?> type : TOLD_BY_TEXT) {
        if (type.isInstance(value)) {
          return true;
        }
      }
      return false;
    }

    private static boolean isBeams(Class<?> type) {
      String name = type.getName();
      return (name.startsWith("org.apache.beam.") || name.startsWith("dev.beamlab."))
          && !name.endsWith("Builder");
    }

    private static long mix(long before, long next) {
      long mixed = (before + next + 1) * 0x9E3779B97F4A7C15L + Long.rotateLeft(before, 21);
      return mixed ^ (mixed >>> 29);
    }
  }
}
