package dev.beamlab.session.runs;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.engine.FusedResult;
import dev.beamlab.engine.Tap;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.session.streams.TimelineBuilder;
import dev.beamlab.views.Prose;
import dev.beamlab.views.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Redistribute;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.reflect.DoFnSignatures;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;
import org.joda.time.Instant;

/**
 * Follows the last step before a collection that groups or keeps state: its input and the result.
 */
final class Timelines {
  private final PCollection<?> collection;
  private final Optional<Step> grouping;
  private final List<PCollection<?>> inputs;
  private final TimelineBuilder chronicle;
  private final long[] watermarks;

  Timelines(PCollection<?> collection, Slice slice) {
    this.collection = collection;
    grouping = groupingBefore(collection, slice);
    inputs = grouping.map(Timelines::mainInputs).orElse(List.of(collection));
    chronicle = new TimelineBuilder(inputs.get(0).getWindowingStrategy(), grouping.isPresent());
    watermarks = inputs.stream().mapToLong(input -> Long.MIN_VALUE).toArray();
  }

  View draw(Watcher watcher, Screen screen) {
    return watcher.draw(screen, this::attach, () -> false, result -> view(watcher, result));
  }

  private View view(Watcher watcher, FusedResult result) {
    List<String> notes = new ArrayList<>();
    if (watcher.timedOut(result)) {
      notes.add(watcher.stopped());
    }
    boolean silent = grouping.isPresent() ? !chronicle.hasOutput() : !chronicle.hasInput();
    notes.addAll(watcher.notes(result, silent));
    String title = "Step " + grouping.orElseGet(() -> Runs.stepOf(collection));
    Optional<View> timeline = chronicle.timeline(title, notes).map(View.class::cast);
    if (timeline.isEmpty() && chronicle.hasInput()) {
      notes.add(0, "These elements have no event time to draw. WithTimestamps gives them one.");
    }
    return timeline.orElseGet(() -> new Prose(String.join("\n", notes)));
  }

  private void attach() {
    for (int i = 0; i < inputs.size(); i++) {
      int input = i;
      tap("Input " + i, inputs.get(i), chronicle::input, (mark, now) -> time(input, mark, now));
      grouping.ifPresent(this::moveLastTapBefore);
    }
    if (grouping.isPresent()) {
      tap("Look", collection, chronicle::output, (mark, now) -> chronicle.clock(now));
    }
  }

  /** A step with several inputs goes by the slowest. */
  private synchronized void time(int input, Instant watermark, Instant now) {
    watermarks[input] = watermark.getMillis();
    chronicle.time(Instant.ofEpochMilli(Arrays.stream(watermarks).min().orElseThrow()), now);
  }

  /**
   * Steps take turns in the graph's order, and a watermark must be seen before the panes it fires.
   */
  private void moveLastTapBefore(Step step) {
    List<Node> steps = Hierarchy.parts(new Hierarchy(collection.getPipeline()).current());
    int position = steps.stream().map(Node::getFullName).toList().indexOf(step.name());
    steps.add(position, steps.remove(steps.size() - 1));
  }

  /** A tap with a limit gets its elements in order, on one thread. */
  private static <T> void tap(
      String name,
      PCollection<T> tapped,
      Consumer<WindowedValue<?>> sink,
      BiConsumer<Instant, Instant> observer) {
    tapped.apply(name, Tap.<T>first(Long.MAX_VALUE, sink::accept).withTimeObserver(observer));
  }

  private static Optional<Step> groupingBefore(PCollection<?> start, Slice slice) {
    // What a cache stands in for is not among the slice's collections.
    for (PCollection<?> at = start; slice.collections().contains(at); ) {
      Step step = Runs.stepOf(at);
      List<PCollection<?>> inputs = mainInputs(step);
      if (!inputs.isEmpty() && groups(step.node(), slice)) {
        return Optional.of(step);
      } else if (inputs.size() != 1) {
        break;
      }
      at = inputs.get(0);
    }
    return Optional.empty();
  }

  private static List<PCollection<?>> mainInputs(Step step) {
    List<PCollection<?>> inputs = new ArrayList<>(step.node().getInputs().values());
    inputs.removeAll(Graphs.sideInputs(step.node()));
    return inputs;
  }

  private static boolean groups(Node node, Slice slice) {
    PTransform<?, ?> transform = node.getTransform();
    if (!slice.contains(node)
        || transform instanceof Reshuffle
        || transform instanceof Redistribute.RedistributeByKey) {
      return false;
    }
    DoFn<?, ?> fn = transform instanceof ParDo.MultiOutput<?, ?> parDo ? parDo.getFn() : null;
    return transform instanceof GroupByKey
        || (fn != null && DoFnSignatures.isStateful(fn))
        || Hierarchy.parts(node).stream().anyMatch(part -> groups(part, slice));
  }
}
