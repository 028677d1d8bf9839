/** The verb {@code export}. It takes a session through select, rewrite, check and project. */
@NullMarked
package dev.beamlab.export;

import org.jspecify.annotations.NullMarked;
