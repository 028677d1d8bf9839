/** Tries coders on sample values. Uses the records package, and Avro if it is there. */
@NullMarked
package dev.beamlab.library.comparison;

import org.jspecify.annotations.NullMarked;
