package dev.beamlab.code.journal;

import dev.beamlab.code.Fingerprint;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/** One run of one snippet. */
public final class Entry {
  /**
   * A change to a variable.
   *
   * @param value the new value if it is small and plain, or pipeline options; otherwise null
   * @param inPlace whether the variable holds the same object as before
   */
  public record Write(Fingerprint state, @Nullable Object value, boolean inPlace) {
    private static final int LONGEST_TEXT = 2000;

    static Write of(@Nullable Object value, Fingerprint state, boolean inPlace) {
      boolean kept =
          value instanceof String text
              ? text.length() <= LONGEST_TEXT
              : value instanceof Number
                  || value instanceof Boolean
                  || value instanceof Path
                  || value instanceof java.time.temporal.Temporal
                  || value instanceof org.joda.time.Instant
                  || value instanceof PipelineOptions;
      return new Write(state, kept ? value : null, inPlace);
    }
  }

  /** A step that it applied, which may since have been replaced and collected. */
  public record Applied(
      String name,
      boolean isWrite,
      Optional<String> destination,
      WeakReference<AppliedStep> step,
      WeakReference<Pipeline> pipeline) {
    static Applied of(AppliedStep step) {
      return new Applied(
          step.name(),
          step.isWrite(),
          step.destination(),
          new WeakReference<>(step),
          new WeakReference<>(step.pipeline()));
    }

    /** The step, if it is still in its pipeline. */
    public Optional<AppliedStep> current() {
      return Optional.ofNullable(step.get()).filter(it -> !it.isReplaced());
    }
  }

  private final int number;
  private final String source;
  private final @Nullable Variable declared;
  private final List<String> imports;
  final Map<Variable, Write> writes = new LinkedHashMap<>();
  final List<Applied> steps = new ArrayList<>();
  final Map<String, List<String>> queries = new LinkedHashMap<>();
  boolean failed;
  private boolean outOfOrder;

  /** A later snippet may be compiled into the same class. */
  final byte[] holder;

  private final String holderName;

  Entry(
      byte[] holder, int number, String source, @Nullable Variable declared, List<String> imports) {
    this.holder = holder;
    this.holderName = new ClassReader(holder).getClassName().replace('/', '.');
    this.number = number;
    this.source = source;
    this.declared = declared;
    this.imports = imports;
  }

  /** Counts from zero, in the order that snippets started. */
  public int number() {
    return number;
  }

  public String source() {
    return source;
  }

  /** The variable that it declares, which for a bare expression is one like {@code $7}. */
  public @Nullable Variable declared() {
    return declared;
  }

  /** The imports that it was compiled with. */
  public List<String> imports() {
    return imports;
  }

  public Map<Variable, Write> writes() {
    return writes;
  }

  public List<Applied> steps() {
    return steps;
  }

  /** The variables that each of its SQL queries read. */
  public Map<String, List<String>> queries() {
    return queries;
  }

  /** The class that it was compiled into. */
  public String holderName() {
    return holderName;
  }

  /** Whether it read a variable that held other than what the last entry to set it gave. */
  public boolean isOutOfOrder() {
    return outOfOrder;
  }

  public void outOfOrder(boolean was) {
    outOfOrder = was;
  }

  public boolean failed() {
    return failed;
  }
}
