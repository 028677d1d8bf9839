/** Bytes, schemas and rows for Java records and the values in them. Uses Beam's core only. */
@NullMarked
package dev.beamlab.library.records;

import org.jspecify.annotations.NullMarked;
