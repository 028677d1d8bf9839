package dev.beamlab.remote.shipping;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Destinations;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.beam.sdk.io.FileIO;
import org.apache.beam.sdk.io.WriteFiles;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PCollection;

/** Finds the files on this machine that a job would ask its workers to read or write. */
public final class LocalPaths {
  private static final Pattern ELSEWHERE = Pattern.compile("(?s)(?!file:)[a-zA-Z][-\\w+.]+://.*");

  private LocalPaths() {}

  public static boolean isLocal(String path) {
    return !ELSEWHERE.matcher(path).matches();
  }

  /** Throws at the first. A path that a DoFn works out as it runs cannot be seen. */
  public static void refuse(Slice slice) {
    for (Step step : slice.steps()) {
      Optional<String> local =
          Hierarchy.flatten(step.node()).stream()
              .filter(slice::contains)
              .flatMap(LocalPaths::paths)
              .filter(LocalPaths::isLocal)
              .findFirst();
      if (local.isPresent()) {
        throw new SessionError(
            "Nothing was sent: step "
                + step
                + " uses the local path "
                + local.get()
                + ", which Dataflow's workers cannot reach.",
            "Fix: apply the step again with a gs:// path. To copy a file there:\n"
                + "  gcloud storage cp FILE gs://BUCKET/");
      }
    }
  }

  private static Stream<String> paths(Node node) {
    PTransform<?, ?> transform = Objects.requireNonNull(node.getTransform());
    if (transform instanceof WriteFiles<?, ?, ?> write) {
      return Stream.concat(Destinations.of(node).stream(), Destinations.directory(write).stream());
    } else if (transform instanceof FileIO.MatchAll) {
      return node.getInputs().values().stream().flatMap(LocalPaths::created);
    }
    // A template's parameter shows as its provider.
    return DisplayData.from(transform).items().stream()
        .filter(item -> item.getKey().equals("filePattern"))
        .map(item -> String.valueOf(item.getValue()))
        .filter(pattern -> !pattern.contains("ValueProvider{"));
  }

  /** The elements of a collection that a {@code Create} made. */
  private static Stream<String> created(PCollection<?> patterns) {
    List<String> elements = new ArrayList<>();
    for (Node node = Step.Producer.of(patterns).orElseThrow().node();
        !node.isRootNode();
        node = node.getEnclosingNode()) {
      if (node.getTransform() instanceof Create.Values<?> create) {
        create.getElements().forEach(element -> elements.add(String.valueOf(element)));
      }
    }
    return elements.stream();
  }
}
