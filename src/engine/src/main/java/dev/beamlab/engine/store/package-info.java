/** Encoded elements in memory and on disk. Uses Beam's coders and nothing else of the engine. */
@Internal
@NullMarked
package dev.beamlab.engine.store;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
