package dev.beamlab.library.joins;

import dev.beamlab.library.records.Tuple;
import java.io.IOException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Makes one element of a join's output from each side's payload, which is null if it is missing.
 */
interface Result<T> extends Serializable {
  T of(@Nullable Tuple left, @Nullable Tuple right) throws IOException;
}
