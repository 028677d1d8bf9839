/**
 * Expressions, and every operator, function and aggregate that a query may use. Uses {@code
 * values}. What is not listed here is refused.
 */
@Internal
@NullMarked
package dev.beamlab.library.sql.functions;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
