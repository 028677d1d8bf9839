/** What is handed to others: the archive, and the library's Maven artifacts. May use the kit. */
@NullMarked
package dev.beamlab.launcher.dist;

import org.jspecify.annotations.NullMarked;
