/**
 * A front end for the tests, the benchmark and the rehearsal. Shares no protocol code with the
 * kernel.
 */
@NullMarked
package dev.beamlab.kernel.client;

import org.jspecify.annotations.NullMarked;
