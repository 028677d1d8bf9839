/** Scripts, records and explains streams. Uses Beam, the engine's results, cache and view. */
@NullMarked
package dev.beamlab.session.streams;

import org.jspecify.annotations.NullMarked;
