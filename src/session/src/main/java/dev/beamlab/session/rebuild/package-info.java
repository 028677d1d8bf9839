/**
 * Brings steps up to date before they are used: from their source where the host gives it, and
 * otherwise from the graph. Of the session it uses {@code steps}, {@code host} and {@code errors}.
 */
@Internal
@NullMarked
package dev.beamlab.session.rebuild;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
