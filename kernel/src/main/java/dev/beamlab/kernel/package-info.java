/** The way into the kernel, which keeps its libraries from session code. Uses only the JDK. */
@NullMarked
package dev.beamlab.kernel;

import org.jspecify.annotations.NullMarked;
