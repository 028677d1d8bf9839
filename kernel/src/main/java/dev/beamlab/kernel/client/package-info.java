/**
 * A front end for the tests, the benchmark and the rehearsal. Shares no protocol code with the
 * kernel.
 */
@Internal
@NullMarked
package dev.beamlab.kernel.client;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
