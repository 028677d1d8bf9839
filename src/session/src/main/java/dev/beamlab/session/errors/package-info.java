/**
 * Turns failures into a few lines that say where, on what, and what to type next. Of the session it
 * uses only {@code steps}.
 */
@Internal
@NullMarked
package dev.beamlab.session.errors;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
