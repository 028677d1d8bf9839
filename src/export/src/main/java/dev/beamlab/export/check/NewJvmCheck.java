package dev.beamlab.export.check;

import dev.beamlab.code.CodeEffects;
import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.FreshLoader;
import dev.beamlab.code.Holders;
import dev.beamlab.code.LibraryCall;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.code.VariableUse;
import dev.beamlab.export.select.Refusal;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;
import org.joda.time.DateTimeZone;

/** Refuses code that leans on what only this JVM has, and that building the job here would hide. */
final class NewJvmCheck {
  private NewJvmCheck() {}

  /** The system properties, the default time zone and the default locale. */
  static void requireSameSettings(ReachableCode code) {
    CodeEffects effects = code.effects();
    for (LibraryCall read : effects.propertyReads()) {
      Optional<String> name = CodeEffects.propertyName(read);
      if (name.isEmpty() || System.getProperty(name.get()) != null) {
        throw Refusal.of(
            "the job reads "
                + name.map(known -> "the system property " + known)
                    .orElse("system properties by no literal name")
                + ", which a new JVM would not have.",
            "Put the value in a variable, as a literal: it then becomes an option.");
      }
    }
    effects.usesZone().ifPresent(call -> require(hasMachinesZone(), call, "time zone"));
    effects.usesLocale().ifPresent(call -> require(hasMachinesLocale(), call, "locale"));
  }

  /** The static fields of the user's classes, and the fields of their enums' constants. */
  static void requireSameStatics(ReachableCode code, RebuiltJob rebuilt, Holders holders) {
    VariableUse use = new VariableUse(code);
    for (Field field : code.variables()) {
      if (Holders.isVariable(field)) {
        continue;
      }
      try {
        Fingerprint session = Fingerprint.of(Holders.valueOf(field));
        Fingerprint job = Fingerprint.of(Holders.valueOf(rebuilt.copyOf(field)));
        boolean plain = session.sight() == Fingerprint.Sight.DATA;
        if (!session.isLike(job)
            && (plain || !(use.assigns(field) || varies(field, job, holders)))) {
          throw Refusal.of(
              "the static field %s has changed since its class was declared, and workers would not see that."
                  .formatted(Holders.describe(field)),
              "Put the value in its declaration, or in a session variable.");
        }
      } catch (ReflectiveOperationException notInTheJob) {
        // Only code that the job does without reaches it.
      }
    }
  }

  /** Whether an initializer makes another object each time, as it does a {@code new Random()}. */
  private static boolean varies(Field field, Fingerprint once, Holders holders)
      throws ReflectiveOperationException {
    Field again = new FreshLoader(holders, List.of()).copyOf(field);
    return !once.isLike(Fingerprint.of(Holders.valueOf(again)));
  }

  private static boolean hasMachinesZone() {
    TimeZone session = TimeZone.getDefault();
    // With no default, the JDK works it out as it does at the start.
    TimeZone.setDefault(null);
    TimeZone machine = TimeZone.getDefault();
    TimeZone.setDefault(session);
    return machine.hasSameRules(session)
        && machine.hasSameRules(DateTimeZone.getDefault().toTimeZone());
  }

  private static boolean hasMachinesLocale() {
    return List.of(Locale.getDefault(), Locale.getDefault(Locale.Category.FORMAT)).stream()
        .allMatch(locale -> isMachines(locale, "") || isMachines(locale, ".format"));
  }

  /** The JVM sets these properties as it starts, and {@code setDefault} does not. */
  private static boolean isMachines(Locale locale, String category) {
    return locale.getLanguage().equals(property("user.language", category))
        && locale.getCountry().equals(property("user.country", category));
  }

  private static String property(String name, String category) {
    return System.getProperty(name + category, System.getProperty(name, ""));
  }

  private static void require(boolean unchanged, LibraryCall call, String setting) {
    if (!unchanged) {
      throw Refusal.of(
          "%s uses the default %s, which this session has changed and a new JVM would not have."
              .formatted(call.describe(), setting),
          "Give the code its own " + setting + ", and re-run its step.");
    }
  }
}
