/** The parts of {@code DryRun}. Uses Beam core only. */
package dev.beamlab.library.testing;
