/**
 * The state and timers of keys, in memory and beyond it. Uses {@code store} and {@code runtime}.
 */
@Internal
@NullMarked
package dev.beamlab.engine.state;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
