/** The parts of {@code Print}. Uses Beam's core only. */
@Internal
@NullMarked
package dev.beamlab.library.print;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
