/**
 * The history of each pipeline's steps: which replace which, and the part of the graph that a run
 * needs. May use overlay, code and view.
 */
@Internal
@NullMarked
package dev.beamlab.session.steps;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
