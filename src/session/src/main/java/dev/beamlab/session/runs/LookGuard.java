package dev.beamlab.session.runs;

import dev.beamlab.code.Holders;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.code.SavedVariables;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.views.text.Text;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one look from changing anything that its steps' effects did not foretell: it stops writes
 * at Beam's FileSystems, and puts session variables back.
 */
public final class LookGuard {
  /** The engine's threads inherit it, and those of a job in the background do not have it. */
  private static final ThreadLocal<@Nullable LookGuard> CURRENT = new InheritableThreadLocal<>();

  private final @Nullable String tempLocation;
  private volatile boolean looking = true;
  private volatile @Nullable SessionError refusal;

  private LookGuard(@Nullable String tempLocation) {
    this.tempLocation = tempLocation;
  }

  /** Runs a look at a slice, which must have stopped by the time that it returns or throws. */
  static <T> T around(Slice slice, Holders holders, Screen screen, Supplier<T> look) {
    SavedVariables variables = new SavedVariables(ReachableCode.quickly(holders, slice.code()));
    if (!variables.unsaved().isEmpty()) {
      throw new SessionError(
          "Nothing was run: a look never writes, and a step changes the variable "
              + variables.unsaved().get(0)
              + ", which holds something outside the session, such as an open file.",
          Runs.USE_RUN);
    }
    LookGuard guard = new LookGuard(slice.pipeline().getOptions().getTempLocation());
    CURRENT.set(guard);
    try {
      T result = look.get();
      // The step may have caught it.
      guard.throwRefusal();
      return result;
    } catch (SessionError failure) {
      guard.throwRefusal();
      throw failure;
    } finally {
      guard.looking = false;
      CURRENT.remove();
      variables.restore().forEach(change -> screen.notice(notice(change)));
    }
  }

  /** Whether this thread belongs to a look, even one that it has outlasted. */
  public static boolean isLooking() {
    return CURRENT.get() != null;
  }

  /** Throws if this thread belongs to a look. A read may keep files in the temporary location. */
  public static void writing(List<String> paths) {
    LookGuard guard = CURRENT.get();
    if (guard == null || !guard.looking) {
      return;
    }
    for (String path : paths) {
      if (guard.tempLocation == null
          || !path.startsWith(guard.tempLocation.replaceFirst("/*$", "/"))) {
        SessionError refusal =
            new SessionError(
                "Stopped: a look never writes, and a step was about to change " + Text.safe(path),
                Runs.USE_RUN);
        guard.refusal = refusal;
        throw refusal;
      }
    }
  }

  private void throwRefusal() {
    SessionError refused = refusal;
    if (refused != null) {
      throw refused;
    }
  }

  private static String notice(SavedVariables.Change change) {
    return "A step changes the variable "
        + change.name()
        + (change.undone()
            ? ", which is now as it was before this look"
            : ", and that cannot be undone")
        + ". On a cluster each worker would change its own copy: use Metrics, an output, or a field of the DoFn.";
  }
}
