/**
 * A query as a tree of relations: subqueries made into joins, and joins put in order. Uses {@code
 * functions}, and neither Calcite nor Beam's transforms.
 */
@Internal
@NullMarked
package dev.beamlab.library.sql.plan;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
