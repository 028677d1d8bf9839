/**
 * All that the session knows of Beam's private parts: the patches that the kit's build makes to a
 * copy of Beam's classes, the hooks they call, and the fields it reads. Uses Beam alone.
 */
@NullMarked
package dev.beamlab.bridge;

import org.jspecify.annotations.NullMarked;
