/**
 * jshell's own tool, running on the in-process evaluator. May use the kernel's evaluator and the
 * session.
 */
@Internal
@NullMarked
package dev.beamlab.launcher.shell;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
