/** Draws views as plain text for a terminal. Uses view. */
@Internal
@NullMarked
package dev.beamlab.views.text;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
