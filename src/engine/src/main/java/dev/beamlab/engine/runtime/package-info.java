/**
 * What every step runs on: the loop of rounds, worker threads, fused delivery and the element
 * checks. Uses the store, and knows no particular transform.
 */
@Internal
@NullMarked
package dev.beamlab.engine.runtime;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
