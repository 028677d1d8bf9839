/**
 * jshell's own tool, running on the in-process evaluator. May use the kernel's evaluator and the
 * session.
 */
@NullMarked
package dev.beamlab.launcher.shell;

import org.jspecify.annotations.NullMarked;
