/** Steps that work by key and window: grouping, triggers, state and timers. Uses the runtime. */
@Internal
@NullMarked
package dev.beamlab.engine.keyed;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
