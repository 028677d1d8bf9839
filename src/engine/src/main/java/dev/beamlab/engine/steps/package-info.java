/** Sources, sinks and the steps that run DoFns. Uses the runtime and the store. */
@NullMarked
package dev.beamlab.engine.steps;

import org.jspecify.annotations.NullMarked;
