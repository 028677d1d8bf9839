/** The command line. May use the shell, the kernel and the session. */
@Internal
@NullMarked
package dev.beamlab.launcher;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
