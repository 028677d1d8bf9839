/**
 * The transform that {@code Sql.query} gives, and tables from any collection. Uses all beside it.
 */
@Internal
@NullMarked
package dev.beamlab.library.sql.query;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
