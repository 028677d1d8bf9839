/** The parts of {@code Print}. Uses Beam's core only. */
@NullMarked
package dev.beamlab.library.print;

import org.jspecify.annotations.NullMarked;
