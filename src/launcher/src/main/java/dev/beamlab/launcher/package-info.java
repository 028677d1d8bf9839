/** The command line. May use the shell, the kernel and the session. */
@NullMarked
package dev.beamlab.launcher;

import org.jspecify.annotations.NullMarked;
