/** Encoded elements in memory and on disk. Uses Beam's coders and nothing else of the engine. */
@NullMarked
package dev.beamlab.engine.store;

import org.jspecify.annotations.NullMarked;
