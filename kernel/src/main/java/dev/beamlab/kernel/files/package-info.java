/** Runs, steps through and saves notebook files, with no Jupyter. May use the notebook package. */
@NullMarked
package dev.beamlab.kernel.files;

import org.jspecify.annotations.NullMarked;
