/** Draws views as plain text for a terminal. Uses view. */
@NullMarked
package dev.beamlab.views.text;

import org.jspecify.annotations.NullMarked;
