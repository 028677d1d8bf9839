/**
 * Adds jars and Maven artifacts to a running session. May use the evaluator and Maven's resolver.
 */
@NullMarked
package dev.beamlab.evaluator.libraries;

import org.jspecify.annotations.NullMarked;
