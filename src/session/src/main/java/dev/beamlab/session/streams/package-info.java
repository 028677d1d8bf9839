/**
 * Records streams, lays out their timelines, and says why they are silent. Of the session it uses
 * only {@code cache}.
 */
@Internal
@NullMarked
package dev.beamlab.session.streams;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
