/**
 * Assembles the kit, the jars that every host loads, and puts it into stock jshell. May use the
 * session.
 */
@Internal
@NullMarked
package dev.beamlab.launcher.kit;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
