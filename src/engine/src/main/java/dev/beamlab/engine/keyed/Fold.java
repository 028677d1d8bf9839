package dev.beamlab.engine.keyed;

import dev.beamlab.engine.store.SpillFile;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one worker gathers a group's values: by keeping them all, or with a CombineFn. */
public abstract class Fold {
  /** About how many bytes the accumulators have grown by since this was last reset. */
  long grown;

  Fold() {}

  abstract @Nullable Object start(@Nullable Object value) throws IOException;

  abstract @Nullable Object add(@Nullable Object accumulator, @Nullable Object value)
      throws IOException;

  abstract @Nullable Object merge(List<@Nullable Object> accumulators);

  abstract @Nullable Object finish(@Nullable Object accumulator) throws IOException;

  abstract long weigh(@Nullable Object accumulator);

  abstract void write(@Nullable Object accumulator, SpillFile file) throws IOException;

  abstract @Nullable Object read(SpillFile.Reader in) throws IOException;
}
