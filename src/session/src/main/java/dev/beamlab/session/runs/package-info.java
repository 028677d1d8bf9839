/**
 * Runs parts of a pipeline for the verbs and for p.run(), and makes views of what they find. May
 * use every other package of the session but the verbs themselves.
 */
@Internal
@NullMarked
package dev.beamlab.session.runs;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
