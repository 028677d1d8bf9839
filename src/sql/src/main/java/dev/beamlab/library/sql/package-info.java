/**
 * The parts of {@code Sql}: tables from any collection, and names as people type them. Reaches Beam
 * SQL by reflection, so that the library does not need it.
 */
@Internal
@NullMarked
package dev.beamlab.library.sql;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
