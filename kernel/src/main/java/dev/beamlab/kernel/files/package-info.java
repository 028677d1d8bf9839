/** Runs, steps through and saves notebook files, with no Jupyter. May use the notebook package. */
@Internal
@NullMarked
package dev.beamlab.kernel.files;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
