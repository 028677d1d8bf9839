/**
 * All that the session knows of Beam's private parts: the patches that the kit's build makes to a
 * copy of Beam's classes, the hooks they call, and the members it reaches. Uses Beam and ASM.
 */
@Internal
@NullMarked
package dev.beamlab.bridge;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
