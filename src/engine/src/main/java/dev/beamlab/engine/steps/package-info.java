/** Sources, sinks and the steps that run DoFns. Uses the runtime and the store. */
@Internal
@NullMarked
package dev.beamlab.engine.steps;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
