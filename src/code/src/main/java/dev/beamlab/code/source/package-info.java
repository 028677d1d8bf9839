/** Java source as javac parses it, the names that it uses, and edits to its text. */
@Internal
@NullMarked
package dev.beamlab.code.source;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
