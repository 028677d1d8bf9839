package dev.beamlab.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the JDK's and the kit's types, whose bytecode is not followed. The facts are in
 * {@code known-types.txt}.
 */
public final class KnownTypes {
  /** What a line says of a type, or of some of its members. */
  public enum Fact {
    /** It comes with every session. What its serial form leaves out, it can work out again. */
    KIT,
    WRITES,
    READS_OUTSIDE,
    /** One of Beam's clients of a service. */
    CONNECTOR,
    /** It reaches outside only through Beam's FileSystems, or a file or URL that it is given. */
    PURE,
    /** It may be called again whenever a step is rebuilt. */
    BUILDS,
    /** It draws a look, and may be called again to draw that afresh. */
    LOOKS,
    /** It does something that only the user may ask for again. */
    ACTS,
    PROPERTY,
    ZONE,
    LOCALE,
    /** It uses the locale, but only three languages have rules of their own for it. */
    LETTER_CASE,
    KEEPS,
    CHANGES,
    /** It changes the object if its result is a boolean, or is not used. */
    SETS,
    /** It changes its first argument. */
    FILLS,
    /** Its result is a new container of the same contents. */
    COPIES,
    /** A change to its result is a change to its argument. */
    WRAPS,
    /** Nothing about it bears on a result. */
    CONSTANT,
    /** Its text is specified to hold all of its state. */
    TEXT,
    /** Its state lies outside the heap. */
    UNSEEN,
    FIELDS,
    /** It does not change, but for what it fills in as it is used. */
    IDENTITY,
    /** These fields are filled in as it is used. */
    MEMO
  }

  private record Line(Fact fact, String type, List<String> members) {
    boolean covers(String name, Set<String> supertypes) {
      if (type.endsWith("*.")) {
        return name.startsWith(type.substring(0, type.length() - 2))
            && name.indexOf('.', type.length() - 2) > 0;
      }
      return type.endsWith(".") ? name.startsWith(type) : supertypes.contains(type);
    }

    boolean covers(String member) {
      for (String start : members) {
        if (member.startsWith(start)) {
          return true;
        }
      }
      return members.isEmpty();
    }
  }

  private static final List<Line> LINES = read();

  private static final ClassValue<List<Line>> ABOUT =
      new ClassValue<>() {
        @Override
        protected List<Line> computeValue(Class<?> type) {
          Set<String> supertypes = new HashSet<>(Set.of(Object.class.getName()));
          addSupertypes(type, supertypes);
          List<Line> about = new ArrayList<>();
          for (Line line : LINES) {
            if (line.covers(type.getName(), supertypes)) {
              about.add(line);
            }
          }
          return about;
        }
      };

  private KnownTypes() {}

  /**
   * The one of these facts that holds of a member; null if none is known.
   *
   * @param member a field's name, a method's name and descriptor, or empty for the type itself
   */
  public static @Nullable Fact which(Class<?> type, String member, Fact... among) {
    for (Line line : ABOUT.get(type)) {
      for (Fact fact : among) {
        if (line.fact == fact && line.covers(member)) {
          return fact;
        }
      }
    }
    return null;
  }

  public static boolean is(Class<?> type, String member, Fact fact) {
    return which(type, member, fact) != null;
  }

  /** Whether a class is the JDK's, Beam's, ours, or of a library that Beam's own API shows. */
  public static boolean isKit(Class<?> type) {
    return is(type, "", Fact.KIT) && !UserCode.is(type);
  }

  private static void addSupertypes(@Nullable Class<?> type, Set<String> names) {
    if (type != null && names.add(type.getName())) {
      addSupertypes(type.getSuperclass(), names);
      for (Class<?> parent : type.getInterfaces()) {
        addSupertypes(parent, names);
      }
    }
  }

  private static List<Line> read() {
    try (InputStream in = KnownTypes.class.getResourceAsStream("known-types.txt")) {
      String text = new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
      List<Line> lines = new ArrayList<>();
      for (String line : text.replace("\n ", " ").split("\n", -1)) {
        StringTokenizer words = new StringTokenizer(line);
        if (words.hasMoreTokens() && !line.startsWith("#")) {
          Line fact =
              new Line(Fact.valueOf(words.nextToken()), words.nextToken(), new ArrayList<>());
          while (words.hasMoreTokens()) {
            fact.members.add(words.nextToken());
          }
          lines.add(fact);
        }
      }
      return lines;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
