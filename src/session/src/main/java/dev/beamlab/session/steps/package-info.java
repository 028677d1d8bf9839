/**
 * The history of each pipeline's steps: which replace which, and the part of the graph that a run
 * needs. May use overlay, code and view.
 */
@NullMarked
package dev.beamlab.session.steps;

import org.jspecify.annotations.NullMarked;
