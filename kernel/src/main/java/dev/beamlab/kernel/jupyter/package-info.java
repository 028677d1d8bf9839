/** Serves a notebook over Jupyter's protocol. May use the notebook package and jjava. */
@Internal
@NullMarked
package dev.beamlab.kernel.jupyter;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
