/** Compiles the job, builds it afresh and compares it with the session. Uses {@code rewrite}. */
@Internal
@NullMarked
package dev.beamlab.export.check;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
