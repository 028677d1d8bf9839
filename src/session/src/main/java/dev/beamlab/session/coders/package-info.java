/**
 * Coders in a session: records by default, and classes generated from Avro and Protobuf files. Uses
 * nothing else of the session.
 */
@Internal
@NullMarked
package dev.beamlab.session.coders;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
