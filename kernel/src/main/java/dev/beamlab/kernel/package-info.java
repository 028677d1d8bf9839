/** The way into the kernel, which keeps its libraries from session code. Uses the evaluator. */
@Internal
@NullMarked
package dev.beamlab.kernel;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
