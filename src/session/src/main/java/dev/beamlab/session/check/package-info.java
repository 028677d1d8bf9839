/** Compares a collection's elements with those expected. May use the views and their text. */
@Internal
@NullMarked
package dev.beamlab.session.check;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
