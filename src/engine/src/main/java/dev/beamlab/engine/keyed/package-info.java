/** Steps that work by key and window: grouping and triggers. Uses the runtime and the state. */
@Internal
@NullMarked
package dev.beamlab.engine.keyed;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
