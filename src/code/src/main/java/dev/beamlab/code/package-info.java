/**
 * What user code is, and what it can reach, read and change, told from its bytes and from the
 * values of its variables. Uses nothing of the session.
 */
@Internal
@NullMarked
package dev.beamlab.code;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
