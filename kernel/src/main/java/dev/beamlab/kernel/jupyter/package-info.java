/** Serves a notebook over Jupyter's protocol. May use the notebook package and jjava. */
@NullMarked
package dev.beamlab.kernel.jupyter;

import org.jspecify.annotations.NullMarked;
