/**
 * Assembles the kit, the jars that every host loads, and puts it into stock jshell. May use the
 * session.
 */
@NullMarked
package dev.beamlab.launcher.kit;

import org.jspecify.annotations.NullMarked;
