/** The steps behind {@code Joins}. Uses {@code elements}, {@code records} and Beam's core. */
@Internal
@NullMarked
package dev.beamlab.library.joins;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
