/**
 * What the session needs from the program that hosts it, and how stock jshell and a terminal supply
 * it. May use code, view and text.
 */
@Internal
@NullMarked
package dev.beamlab.session.host;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
