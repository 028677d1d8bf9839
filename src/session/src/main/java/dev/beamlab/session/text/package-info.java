/** Draws views as plain text for a terminal. Uses view. */
@NullMarked
package dev.beamlab.session.text;

import org.jspecify.annotations.NullMarked;
