/**
 * The Beam transforms that run a {@code plan}, on any runner. Uses {@code joins}, and no Calcite.
 */
@Internal
@NullMarked
package dev.beamlab.library.sql.steps;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
