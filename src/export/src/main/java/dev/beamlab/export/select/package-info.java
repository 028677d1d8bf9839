/** What of the session the job is made of, as plain Beam, and what is refused. Uses the graph. */
@Internal
@NullMarked
package dev.beamlab.export.select;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
