/**
 * Finds a query's tables among the variables, and loads the planner early. Uses {@code code} and
 * the library.
 */
@Internal
@NullMarked
package dev.beamlab.session.sql;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
