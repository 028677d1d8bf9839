package dev.beamlab.session;

import static dev.beamlab.session.Arguments.given;
import static dev.beamlab.session.Verbs.collect;

import dev.beamlab.session.check.Comparison;
import dev.beamlab.session.check.ExpectedRow;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** What users type to check a result, and to write where it leaves no trace. */
public final class PracticeVerbs {
  private PracticeVerbs() {}

  /**
   * Shows whether a collection holds exactly these elements, in any order, and if not, which are
   * missing and which unexpected. It throws nothing for a difference: add {@code .orFail()}.
   *
   * @param expected elements, or {@link #row}s
   */
  public static Verdict check(PCollection<?> pc, @Nullable Object... expected) {
    return check(pc, Arrays.asList(given("check", expected)));
  }

  /** Checks a collection against the elements of a list or set. */
  public static Verdict check(PCollection<?> pc, Collection<?> expected) {
    Collection<?> found = collect(given("check", pc));
    Verdict verdict = Comparison.of(pc.getCoder(), found, given("check", expected));
    Session.current().display(verdict);
    return verdict;
  }

  /** Checks a collection against another, such as a new way of computing it against the old. */
  public static Verdict check(PCollection<?> pc, PCollection<?> expected) {
    return check(pc, collect(given("check", expected)));
  }

  /** An element for {@code check} to expect, as the columns that {@code show} would draw. */
  public static ExpectedRow row(@Nullable Object... columns) {
    return new ExpectedRow(Arrays.asList(given("row", columns)));
  }

  /**
   * The path of a file or directory of this name in the session's temporary directory, which is
   * removed when the session ends. A name that ends in a slash is made as a directory.
   */
  public static String scratch(String name) {
    Path root = Session.current().scratchDirectory();
    Path path = root.resolve(given("scratch", name)).normalize();
    if (!path.startsWith(root)) {
      throw new SessionError(
          "\"" + name + "\" leads out of the scratch directory.",
          "Give a relative name, as in scratch(\"counts\").");
    }
    boolean directory = name.isEmpty() || name.endsWith("/");
    try {
      Files.createDirectories(directory ? path : path.resolveSibling(""));
    } catch (IOException e) {
      throw new SessionError("Cannot make a place for " + path + ": " + e, "Choose another name.");
    }
    return directory ? path + path.getFileSystem().getSeparator() : path.toString();
  }
}
