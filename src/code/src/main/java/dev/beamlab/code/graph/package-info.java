/**
 * Which of a session's statements, definitions and variables a step depends on. Uses {@code
 * journal} and {@code source}.
 */
@Internal
@NullMarked
package dev.beamlab.code.graph;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
