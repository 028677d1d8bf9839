/**
 * Adds jars and Maven artifacts to a running session. May use the evaluator and Maven's resolver.
 */
@Internal
@NullMarked
package dev.beamlab.evaluator.libraries;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
