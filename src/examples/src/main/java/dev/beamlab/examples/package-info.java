/**
 * Small complete jobs, each with a {@code main}. They use Beam and the library, and nothing else.
 */
@NullMarked
package dev.beamlab.examples;

import org.jspecify.annotations.NullMarked;
