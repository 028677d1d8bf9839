/** The parts of {@code DryRun}. Uses Beam core and {@code print}. */
package dev.beamlab.library.testing;
