/** What is handed to others: the archive, and the library's Maven artifacts. May use the kit. */
@Internal
@NullMarked
package dev.beamlab.launcher.dist;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
