/**
 * What the session needs from the program that hosts it, and how stock jshell and a terminal supply
 * it. May use code, view and text.
 */
@NullMarked
package dev.beamlab.session.host;

import org.jspecify.annotations.NullMarked;
