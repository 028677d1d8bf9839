/** The parts of {@code DryRun}. Uses Beam core only. */
@Internal
@NullMarked
package dev.beamlab.library.testing;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
