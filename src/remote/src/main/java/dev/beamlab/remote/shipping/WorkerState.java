package dev.beamlab.remote.shipping;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.lang.reflect.Field;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.input.ClassLoaderObjectInputStream;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/** Runs on a worker: the shipped classes' initializers call it to get what a look saw. */
public final class WorkerState {
  /** The system property of a JVM that runs only beamlab's jobs. */
  public static final String OWN_JVM = "beamlab.cluster";

  private static final Map<List<Object>, Object[]> GROUPS = new ConcurrentHashMap<>();

  private WorkerState() {}

  /**
   * One of a group of values that share objects. Reading them may run another initializer that
   * wants the same group, so there is no lock: the first to finish stands.
   */
  public static @Nullable Object read(Class<?> owner, String group, int index) {
    ClassLoader loader = owner.getClassLoader();
    List<Object> key = List.of(loader, group);
    if (!GROUPS.containsKey(key)) {
      try (InputStream bytes = Objects.requireNonNull(loader.getResourceAsStream(group));
          ObjectInputStream in = new ClassLoaderObjectInputStream(loader, bytes)) {
        Object[] values = (Object[]) in.readObject();
        while (in.readObject() instanceof Object[] field) {
          set(field[0], (Class<?>) field[1], (String) field[2], field[3]);
        }
        GROUPS.putIfAbsent(key, values);
      } catch (IOException | ReflectiveOperationException e) {
        throw new IllegalStateException("Cannot restore the session's variables", e);
      }
    }
    return Objects.requireNonNull(GROUPS.get(key))[index];
  }

  /** Sets a field that serialization leaves out: a transient one, or an enum's. */
  public static void set(Object target, Class<?> owner, String name, @Nullable Object value)
      throws ReflectiveOperationException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    field.set(target, value);
  }

  /** Takes the session's default zones: the JDK's and Joda's. */
  public static void zone(String zone, String jodaZone, boolean ownJvm) {
    if (ownJvm || System.getProperty(OWN_JVM) != null) {
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
      DateTimeZone.setDefault(DateTimeZone.forID(jodaZone));
    } else if (!TimeZone.getDefault().hasSameRules(TimeZone.getTimeZone(zone))
        || !DateTimeZone.getDefault().toTimeZone().hasSameRules(TimeZone.getTimeZone(jodaZone))) {
      throw differs(
          "time zone", zone, TimeZone.getDefault().getID(), "ZoneId.of(\"" + zone + "\")");
    }
  }

  /** Takes the session's default locales: the general one, and that for formats. */
  public static void locale(String generalTag, String formatTag, boolean ownJvm) {
    Locale general = Locale.forLanguageTag(generalTag);
    Locale format = Locale.forLanguageTag(formatTag);
    Locale here = Locale.getDefault(Locale.Category.FORMAT);
    if (ownJvm || System.getProperty(OWN_JVM) != null) {
      Locale.setDefault(general);
      Locale.setDefault(Locale.Category.FORMAT, format);
    } else if (!Locale.getDefault().getLanguage().equals(general.getLanguage())
        || !here.getLanguage().equals(format.getLanguage())
        || !separators(here).equals(separators(format))) {
      throw differs("locale", formatTag, here.toLanguageTag(), "Locale.ROOT");
    }
  }

  private static String separators(Locale locale) {
    DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
    return ""
        + symbols.getDecimalSeparator()
        + symbols.getGroupingSeparator()
        + symbols.getZeroDigit();
  }

  private static IllegalStateException differs(
      String what, String wanted, String here, String fix) {
    return new IllegalStateException(
        "The job uses the default %s, which is %s in the session and %s on this cluster, where other jobs share it. Give the code its own, such as %s."
            .formatted(what, wanted, here, fix));
  }
}
