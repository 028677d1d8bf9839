/**
 * Finds a query's tables among the variables, and loads the planner early. Uses {@code code} and
 * the library.
 */
package dev.beamlab.session.sql;
