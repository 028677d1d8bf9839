/** The steps behind {@code Joins}. Uses the records package and Beam's core. */
@NullMarked
package dev.beamlab.library.joins;

import org.jspecify.annotations.NullMarked;
