/**
 * The verbs that users type, the session that they act on, and how a stock host starts one. The
 * classes named {@code *Verbs} are API. May use every package below it.
 */
@NullMarked
package dev.beamlab.session;

import org.jspecify.annotations.NullMarked;
