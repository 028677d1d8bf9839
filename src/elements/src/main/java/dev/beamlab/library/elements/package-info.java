/**
 * The columns of any element, and the walk that gives its text and equality. Uses {@code records},
 * and Avro and Protobuf where they are on the class path.
 */
@Internal
@NullMarked
package dev.beamlab.library.elements;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
