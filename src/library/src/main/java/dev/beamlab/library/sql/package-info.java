/**
 * The parts of {@code Sql}: tables from any collection, and names as people type them. Reaches Beam
 * SQL by reflection, so that the library does not need it.
 */
package dev.beamlab.library.sql;
