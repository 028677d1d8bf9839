/** SQL's types, and how their values are held, ordered and cast. Uses the library's elements. */
@Internal
@NullMarked
package dev.beamlab.library.sql.values;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
