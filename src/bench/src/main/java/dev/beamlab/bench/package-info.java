/** Times each workload beside its peers in one run. May use every other module. */
@NullMarked
package dev.beamlab.bench;

import org.jspecify.annotations.NullMarked;
