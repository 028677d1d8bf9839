/**
 * Runs cells, and completes and documents their code. May use the evaluator, the libraries package
 * and jjava's renderers, but no sockets.
 */
@Internal
@NullMarked
package dev.beamlab.kernel.notebook;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
