package dev.beamlab.bridge;

import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.runners.AppliedPTransform;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.PTransform;

/**
 * The primitives inside a {@link Read}, which DirectRunner does not check for mutation. Its workers
 * would walk the pipeline to find them, for every bundle. But once {@code run} has returned, the
 * pipeline is the user's again, and may be changing or have a step with no coder.
 */
final class DirectReads {
  private static final Set<PTransform<?, ?>> PARTS =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private DirectReads() {}

  /** Takes each primitive while the runner plans. */
  static void note(Node primitive) {
    for (Node node = primitive; !node.isRootNode(); node = node.getEnclosingNode()) {
      if (node.getTransform() instanceof Read.Bounded
          || node.getTransform() instanceof Read.Unbounded) {
        PARTS.add(Objects.requireNonNull(primitive.getTransform()));
      }
    }
  }

  static boolean isPartOfOne(AppliedPTransform<?, ?, ?> step) {
    return PARTS.contains(step.getTransform());
  }
}
