/** Times each workload beside its peers in one run. May use every other module. */
@Internal
@NullMarked
package dev.beamlab.bench;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
