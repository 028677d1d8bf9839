/** Bytes, schemas and rows for Java records and the values in them. Uses Beam's core only. */
@Internal
@NullMarked
package dev.beamlab.library.records;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
