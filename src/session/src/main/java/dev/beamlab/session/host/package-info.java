/**
 * What the session needs from the program that hosts it, and how stock jshell, stock kernels and a
 * terminal supply it. Of the session it uses only {@code errors}.
 */
@Internal
@NullMarked
package dev.beamlab.session.host;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
