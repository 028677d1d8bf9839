/**
 * FusedRunner, a fast Beam runner for one machine: its public face, and the planner that turns a
 * pipeline into steps. Knows nothing of sessions or the library.
 */
@NullMarked
package dev.beamlab.engine;

import org.jspecify.annotations.NullMarked;
