/** The verbs that users type. May use every package below it, the engine and the library. */
@NullMarked
package dev.beamlab.session;

import org.jspecify.annotations.NullMarked;
