/** Steps that work by key and window: grouping, triggers, state and timers. Uses the runtime. */
@NullMarked
package dev.beamlab.engine.keyed;

import org.jspecify.annotations.NullMarked;
