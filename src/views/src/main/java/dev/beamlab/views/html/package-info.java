/** Draws views as self-contained HTML and SVG. Uses view and text. */
@NullMarked
package dev.beamlab.views.html;

import org.jspecify.annotations.NullMarked;
