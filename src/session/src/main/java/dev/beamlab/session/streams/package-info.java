/** Scripts, records and explains streams. Uses Beam, the engine's results, cache and view. */
@Internal
@NullMarked
package dev.beamlab.session.streams;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
