/** A front end for the tests and the benchmark. Shares no protocol code with the kernel. */
@NullMarked
package dev.beamlab.kernel.client;

import org.jspecify.annotations.NullMarked;
