package dev.beamlab.code.journal;

import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.Holders;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** A session variable. Declared again with the same type, it is still the same one. */
public final class Variable {
  private final String name;
  private final String type;
  private final int since;
  private @Nullable Field field;
  private @Nullable Object seen;
  boolean displaced;
  private Fingerprint state = Fingerprint.quick(null);

  /**
   * @param since the number of the entry that first declared it
   */
  public Variable(String name, String type, int since) {
    this.name = name;
    this.type = type;
    this.since = since;
  }

  public String name() {
    return name;
  }

  /** As the host prints it. */
  public String type() {
    return type;
  }

  public int since() {
    return since;
  }

  /** Where its value is held; null once another variable has taken its name. */
  public @Nullable Field field() {
    return field;
  }

  public @Nullable Object value() {
    return seen;
  }

  public Fingerprint state() {
    return state;
  }

  /** Whether it has been given back an earlier value than the last entry that set it gave. */
  public boolean isDisplaced() {
    return displaced;
  }

  void holdIn(@Nullable Field holder) {
    field = holder;
    if (holder == null) {
      seen = null;
    }
  }

  /** How it has changed since the last call; null if it has not, as far as can be seen. */
  Entry.@Nullable Write observe(boolean declared) {
    if (field == null) {
      return null;
    }
    Object now = Holders.valueOf(field);
    boolean same = now == seen;
    if (same && !declared && state.sight() == Fingerprint.Sight.PARTIAL) {
      return null;
    }
    Fingerprint before = state;
    state = Fingerprint.quick(now);
    seen = now;
    boolean unchanged =
        !declared && (same || field.getType().isPrimitive()) && before.equals(state);
    return unchanged ? null : Entry.Write.of(now, state, same && !declared);
  }

  @Override
  public String toString() {
    return name;
  }
}
