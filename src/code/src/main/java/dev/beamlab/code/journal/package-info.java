/**
 * What each snippet did, in order: the variables it changed and the steps it applied. Uses {@code
 * code}.
 */
@Internal
@NullMarked
package dev.beamlab.code.journal;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
