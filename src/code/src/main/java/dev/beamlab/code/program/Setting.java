package dev.beamlab.code.program;

import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.journal.Variable;
import java.lang.ref.SoftReference;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.jspecify.annotations.Nullable;

/** What one run of a statement made of one variable. */
final class Setting {
  final Typed by;
  final Variable variable;
  final Fingerprint state;

  /** Whether it changed the object that the variable held already. */
  final boolean inPlace;

  /** Whether the value is a pipeline or a part of one, or may hold some. */
  final boolean ofPipeline;

  /** Soft, so that setting a variable to null still frees its memory. */
  private final @Nullable SoftReference<Object> value;

  /** Shared by all the settings of one object. */
  private final AtomicReference<Setting> latest;

  /** {@code before} is the setting whose object it changed in place, if it did. */
  Setting(Typed by, Variable variable, @Nullable Setting before, boolean mayHoldSteps) {
    Object now = variable.value();
    this.by = by;
    this.variable = variable;
    this.state = variable.state();
    this.inPlace = before != null;
    this.ofPipeline = isPart(now) || (mayHoldSteps && state.sight() != Fingerprint.Sight.DATA);
    this.value = now == null ? null : new SoftReference<>(now);
    this.latest = before == null ? new AtomicReference<>() : before.latest;
    latest.set(this);
  }

  static boolean isPart(@Nullable Object value) {
    return value instanceof PInput || value instanceof POutput || value instanceof Pipeline;
  }

  String name() {
    return variable.name();
  }

  boolean declares() {
    return name().equals(by.declares());
  }

  @Nullable Object value() {
    return value == null ? null : value.get();
  }

  boolean hasTypeOf(@Nullable Setting other) {
    return other != null && variable.type().equals(other.variable.type());
  }

  boolean isCollected() {
    return value != null && value.get() == null;
  }

  /** The last change that was in fact made to its object. */
  Setting latest() {
    return Objects.requireNonNull(latest.get());
  }

  /** Whether its object is still as it left it. */
  boolean isIntact() {
    return !isCollected()
        && (latest().equals(this)
            || (state.sight() == Fingerprint.Sight.DATA && state.equals(latest().state)));
  }

  /** {@code identity} is whether an equal object will not do, since something changes it later. */
  boolean isSameAs(Setting other, boolean identity) {
    return equals(other)
        || (state.isSameAs(other.state)
            && hasTypeOf(other)
            && (latest == other.latest
                || (!identity && state.sight() == Fingerprint.Sight.DATA)
                || (ofPipeline && value() == other.value())));
  }
}
