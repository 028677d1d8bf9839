/** Writes the selection as one class, with its options and a main. Uses {@code select}. */
@Internal
@NullMarked
package dev.beamlab.export.rewrite;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
