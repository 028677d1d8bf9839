/** What cells call besides the verbs. Session code sees it, so it uses only the JDK. */
@NullMarked
package dev.beamlab.kernel.api;

import org.jspecify.annotations.NullMarked;
