/**
 * Has Calcite parse and validate a query, and turns its algebra into a {@code plan}. Calcite works
 * out no value and simplifies nothing. Only the JVM that applies a query loads this.
 */
@Internal
@NullMarked
package dev.beamlab.library.sql.calcite;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
