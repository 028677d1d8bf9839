/**
 * What the verbs found, as values that every renderer draws. Uses code and the library. Only {@code
 * Verdict}, which {@code check} returns, is API.
 */
@Internal
@NullMarked
package dev.beamlab.views;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
