/**
 * Keeps the collections that the user asked to keep, for as long as they are today's answer. May
 * use steps, code, host and the engine.
 */
@Internal
@NullMarked
package dev.beamlab.session.cache;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
