package dev.beamlab.kernel.api;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The functions that IJava gives to cells, under the same names. */
public final class NotebookVerbs {
  /** The notebook that answers these calls. */
  public interface Host {
    Object render(@Nullable Object value, String... types);

    String display(@Nullable Object value, String... types);

    void updateDisplay(String id, @Nullable Object value, String... types);

    @Nullable Object eval(String source);

    @Nullable Object magic(String name, List<String> arguments, @Nullable String body);

    @Nullable Object typedMagic(int number);

    /** Makes this the one. */
    default void install() {
      host = this;
    }
  }

  private static volatile @Nullable Host host;

  private NotebookVerbs() {}

  /**
   * Shows a value below the cell, and returns an id for {@link #updateDisplay}.
   *
   * @param types MIME types to show it as, such as {@code "text/html"} or {@code "text/markdown"};
   *     with none, text stays plain text and an image is a PNG
   */
  public static String display(@Nullable Object value, String... types) {
    return host().display(value, types);
  }

  /** Replaces what {@link #display} showed, in whichever cell that was. */
  public static void updateDisplay(String id, @Nullable Object value, String... types) {
    host().updateDisplay(id, value, types);
  }

  /** Wraps a value so that, as a cell's last expression, it is shown as these MIME types. */
  public static Object render(@Nullable Object value, String... types) {
    return host().render(value, types);
  }

  /** Short for {@code System.out.printf}. */
  @SuppressWarnings("AnnotateFormatMethod")
  public static void printf(String format, @Nullable Object... arguments) {
    System.out.printf(format, arguments);
  }

  /** Runs source as if it were in this cell, and returns the value of its last expression. */
  public static @Nullable Object eval(String source) {
    return host().eval(source);
  }

  /** Runs {@code %name arguments}. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <T> @Nullable T lineMagic(String name, List<String> arguments) {
    return (T) host().magic(name, arguments, null);
  }

  /** Runs {@code %%name arguments} on a body. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <T> @Nullable T cellMagic(String name, List<String> arguments, String body) {
    return (T) host().magic(name, arguments, body);
  }

  /** What a magic that was typed in a cell is compiled to. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <T> @Nullable T magic$(int number) {
    return (T) host().typedMagic(number);
  }

  private static Host host() {
    return Objects.requireNonNull(host, "This works only in a notebook.");
  }
}
