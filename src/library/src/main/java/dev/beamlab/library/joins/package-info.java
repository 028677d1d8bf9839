/** The steps behind {@code Joins}. Uses {@code elements}, {@code records} and Beam's core. */
@NullMarked
package dev.beamlab.library.joins;

import org.jspecify.annotations.NullMarked;
