/**
 * The classes that jshell makes of a session's declarations: their names, their bytes, and what
 * they reach. Uses nothing else of the session.
 */
@NullMarked
package dev.beamlab.code;

import org.jspecify.annotations.NullMarked;
