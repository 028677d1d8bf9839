package dev.beamlab.library.tables;

import org.jspecify.annotations.Nullable;

/** Turns a cell's text, or a value as {@link JsonValues} gives it, into a value for a Row. */
interface Converter {
  /**
   * Gives null for a spelling of the missing value.
   *
   * @throws Misfit if the value does not fit
   */
  @Nullable Object convert(Object raw);

  default @Nullable Object convertOrNull(@Nullable Object raw) {
    return raw == null ? null : convert(raw);
  }

  /** Refuses a missing value. */
  static Converter required(Converter converter) {
    return new Total() {
      @Override
      public Object convertOrNull(@Nullable Object raw) {
        Object value = converter.convertOrNull(raw);
        if (value == null) {
          throw new Misfit(
              (raw == null ? "the value is missing" : Misfit.quote(raw) + " stands for null")
                  + ", and its field cannot be null. Use a boxed type, such as Integer, or an"
                  + " Optional.");
        }
        return value;
      }
    };
  }

  /** Gives {@code value} whatever the file holds. */
  static Converter always(Object value) {
    return new Total() {
      @Override
      public Object convertOrNull(@Nullable Object raw) {
        return value;
      }
    };
  }

  /** A converter that has its own answer for a missing value. */
  abstract class Total implements Converter {
    @Override
    public final @Nullable Object convert(Object raw) {
      return convertOrNull(raw);
    }
  }
}
