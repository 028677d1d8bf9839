/**
 * The classes that jshell makes of a session's declarations: their names, their bytes, and what
 * they reach. Uses nothing else of the session.
 */
@Internal
@NullMarked
package dev.beamlab.code;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
