package dev.beamlab.export.check;

import dev.beamlab.export.select.JobOutput;
import dev.beamlab.export.select.Refusal;
import dev.beamlab.library.DryRun;
import dev.beamlab.session.runs.Looks;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.session.steps.StepEffects;
import dev.beamlab.views.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** Compares an output of the job with the session's: always its steps, and its data if it can. */
final class OutputComparison {
  /** More elements than this are neither compared nor put in a test. */
  static final int MOST_ELEMENTS = 200_000;

  private final Looks looks;
  private final Map<JobOutput, Optional<List<String>>> inSession = new HashMap<>();

  /** How often the user's steps have been run. */
  int runs;

  OutputComparison(Looks looks) {
    this.looks = looks;
  }

  /** Why reading an output's data is not for an export or a unit test to do; empty if it is. */
  static Optional<String> obstacle(JobOutput output, boolean remote) {
    PCollection<?> data = output.data();
    if (data == null) {
      return Optional.of("takes no single collection");
    } else if (output.steps().stream().anyMatch(s -> s.isWrite() && !s.equals(output.step()))) {
      return Optional.of("depends on another write");
    }
    for (Node node : output.upstream()) {
      Object transform = Objects.requireNonNull(node.getTransform());
      if (node.getInputs().values().stream().noneMatch(Looks::isStream)
          && node.getOutputs().values().stream().anyMatch(Looks::isStream)
          && !node.isCompositeNode()
          && !(transform instanceof TestStream)) {
        return Optional.of("reads a stream that does not end");
      } else if (DisplayData.from((PTransform<?, ?>) transform).items().stream()
          .anyMatch(item -> String.valueOf(item.getValue()).matches("(?!file:)\\w+://.*"))) {
        return Optional.of("reads from outside this machine");
      }
    }
    boolean connects =
        Slice.of(data, Slice.Shortcuts.NONE).effects().stream().anyMatch(StepEffects::connects);
    return remote || connects ? Optional.of("reads from outside this machine") : Optional.empty();
  }

  /** The elements as sorted text; empty if there are too many. */
  Optional<List<String>> lines(JobOutput output) {
    PCollection<?> data = Objects.requireNonNull(output.data());
    runs++;
    List<?> elements = looks.take(data, MOST_ELEMENTS + 1);
    return elements.size() > MOST_ELEMENTS
        ? Optional.empty()
        : Optional.of(
            elements.stream().map(each -> DryRun.text(each, data.getCoder())).sorted().toList());
  }

  /** The same for an output of the session's, which is run only once. */
  Optional<List<String>> sessionLines(JobOutput output) {
    return inSession.computeIfAbsent(output, this::lines);
  }

  static void requireSameSteps(JobOutput session, JobOutput job) {
    List<Step> wanted = session.steps();
    List<Step> built = job.steps();
    if (wanted.size() != built.size()) {
      throw Refusal.of(
          "built afresh, step %s needs %s where in the session it needs %d."
              .formatted(session.step(), Text.count(built.size(), "step"), wanted.size()),
          "Something that they depend on has changed since they were applied. Re-run them.");
    }
  }

  /**
   * Refuses if the data differs. Returns why it could not be compared, or null if it is the same.
   */
  @Nullable String requireSameData(JobOutput session, JobOutput job) {
    List<String> wanted = sessionLines(session).orElse(null);
    if (wanted == null) {
      return "has too many elements to compare";
    }
    List<String> given = lines(job).orElse(List.of());
    if (given.equals(wanted)) {
      return null;
    } else if (!lines(session).equals(Optional.of(wanted))) {
      return "is not the same from one run to the next";
    }
    List<String> lacking = new ArrayList<>(wanted);
    lacking.removeAll(new HashSet<>(given));
    throw Refusal.of(
        "built afresh, the job gives another result than the session for step %s:\n  %s where the session has %s%s."
            .formatted(
                session.step(),
                Text.count(given.size(), "element"),
                wanted.size(),
                lacking.isEmpty() ? "" : ", and not " + Refusal.quote(lacking.get(0))),
        "A value, method or file has changed since a step used it. Re-run the steps, in order.");
  }
}
