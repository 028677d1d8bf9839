/**
 * Turns failures into a few lines that say where, on what, and what to type next. May use steps,
 * overlay, code, text and view.
 */
@NullMarked
package dev.beamlab.session.errors;

import org.jspecify.annotations.NullMarked;
