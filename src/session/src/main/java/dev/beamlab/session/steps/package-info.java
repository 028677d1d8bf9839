/**
 * The history of each pipeline's steps: which replace which, what each does outside the pipeline,
 * and the part of the graph that a run needs. May use bridge, code and views.
 */
@Internal
@NullMarked
package dev.beamlab.session.steps;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
