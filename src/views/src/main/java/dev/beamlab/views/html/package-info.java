/** Draws views as self-contained HTML and SVG. Uses view and text. */
@Internal
@NullMarked
package dev.beamlab.views.html;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
