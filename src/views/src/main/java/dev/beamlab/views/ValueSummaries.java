package dev.beamlab.views;

import dev.beamlab.engine.FusedResult;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.POutput;
import org.jspecify.annotations.Nullable;

/** One-line forms of the values whose own {@code toString} is no use at a prompt. */
public final class ValueSummaries {
  private static final int LARGE = 1000;

  private ValueSummaries() {}

  /** Runs nothing. Empty for a value that speaks for itself. */
  public static Optional<String> of(@Nullable Object value) {
    if (value instanceof PCollection<?> collection) {
      return Optional.of(
          "PCollection<"
              + Types.elements(collection)
              + ">"
              + (collection.isBounded() == PCollection.IsBounded.BOUNDED ? "" : ", unbounded")
              + (Types.hasCoder(collection) ? "" : ", with no coder yet"));
    } else if (value != null && value.getClass().getEnclosingClass() == PAssert.class) {
      // Its hashCode throws, and so its toString does.
      return Optional.of("PAssert");
    } else if (value instanceof PCollectionView) {
      return Optional.of("PCollectionView");
    } else if (value instanceof POutput) {
      return Optional.of(value.getClass().getSimpleName().replace("AutoValue_", ""));
    } else if (value != null && isLocalJob(value)) {
      return Optional.of("PipelineResult: " + ((PipelineResult) value).getState());
    } else if ((value instanceof Collection<?> all && all.size() > LARGE)
        || (value instanceof Map<?, ?> map && map.size() > LARGE)) {
      return Optional.of(Values.text(value));
    }
    return Optional.empty();
  }

  /** Asking a remote job for its state would be a network call. */
  private static boolean isLocalJob(Object value) {
    return value instanceof FusedResult || value instanceof DirectRunner.DirectPipelineResult;
  }
}
