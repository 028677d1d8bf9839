/** Finds a query's tables among the session's variables. Uses {@code code} and the library. */
package dev.beamlab.session.sql;
