/** Chooses a chart, and reduces any number of elements to it in fixed memory. Uses view. */
@NullMarked
package dev.beamlab.session.charts;

import org.jspecify.annotations.NullMarked;
