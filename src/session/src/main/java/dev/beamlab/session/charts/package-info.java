/** Chooses a chart, and reduces any number of elements to it in fixed memory. Uses view. */
@Internal
@NullMarked
package dev.beamlab.session.charts;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
