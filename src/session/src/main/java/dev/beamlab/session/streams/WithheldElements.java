package dev.beamlab.session.streams;

import dev.beamlab.engine.StepProfile;
import dev.beamlab.engine.WindowStatus;
import dev.beamlab.views.Times;
import dev.beamlab.views.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;

/**
 * Says where a stream's elements have gone, if not to the screen.
 *
 * @param names gives the user's step around one of the engine's
 */
public record WithheldElements(
    List<StepProfile> steps, List<WindowStatus> windows, UnaryOperator<String> names) {

  /** Why nothing has come out, then what was dropped. */
  public List<String> why() {
    List<String> lines = new ArrayList<>(List.of(waiting().orElseGet(this::lastToReceive)));
    lines.addAll(dropped());
    return lines;
  }

  /** A line for each step that has dropped late elements. */
  public List<String> dropped() {
    return windows.stream()
        .filter(status -> status.droppedCount() > 0)
        .map(
            status ->
                step(status.step())
                    + " dropped "
                    + Text.count(status.droppedCount(), "element")
                    + " that came after the window had expired. withAllowedLateness keeps"
                    + " windows open for longer.")
        .toList();
  }

  private Optional<String> waiting() {
    return windows.stream()
        .flatMap(status -> status.earliestWaiting().map(w -> waiting(status, w)).stream())
        .findFirst();
  }

  private String waiting(WindowStatus status, BoundedWindow window) {
    if (window instanceof GlobalWindow) {
      return step(status.step())
          + " holds its elements in the global window, which never closes, and its trigger has"
          + " not fired.";
    }
    long closes = window.maxTimestamp().getMillis() + 1;
    long watermark = status.watermark().getMillis();
    String holds = step(status.step()) + " is waiting for window " + Times.window(window);
    if (!Times.isEventTime(watermark)) {
      return holds + " to close, and the watermark has not moved yet.";
    }
    return String.format(
        "%s to close. The watermark is at %s, %s short of its end.",
        holds,
        Times.isSameDay(watermark, closes) ? Times.clock(watermark) : Times.instant(watermark),
        Times.duration(Math.max(0, closes - watermark)));
  }

  /** The step furthest down that took elements and gave none, unless the source itself is quiet. */
  private String lastToReceive() {
    return steps.stream()
        .filter(step -> step.elementsIn() > 0 && step.elementsOut() == 0)
        .reduce((upstream, downstream) -> downstream)
        .filter(step -> !isInSource(step))
        .map(
            s ->
                "%s took %s and gave none."
                    .formatted(step(s.step()), Text.count(s.elementsIn(), "element")))
        .orElse(
            "Nothing has arrived from the source. (A subscription holds back the messages that an"
                + " earlier look read until their acknowledgement deadline.)");
  }

  /** A read is often an impulse that is fed to a DoFn, and that one element is not data. */
  private boolean isInSource(StepProfile step) {
    return steps.stream()
        .filter(root -> root.elementsIn() == 0 && root.elementsOut() == 1 && step.elementsIn() == 1)
        .anyMatch(root -> names.apply(root.step()).equals(names.apply(step.step())));
  }

  private String step(String engineName) {
    return "Step \"" + names.apply(engineName) + "\"";
  }
}
