/**
 * The session as the program that it now is: its statements in order, which of them an edit has
 * outdated, and how they are run again. Uses the other packages of {@code code}.
 */
@Internal
@NullMarked
package dev.beamlab.code.program;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
