/**
 * The words of a query, and what is wrong with one. The packages within are the parts of {@code
 * Sql}: {@code query} uses {@code calcite} and {@code steps}, and both use {@code plan}.
 */
@Internal
@NullMarked
package dev.beamlab.library.sql;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
