/** Coders in a session: records by default, and classes generated from Avro and Protobuf files. */
@NullMarked
package dev.beamlab.session.coders;

import org.jspecify.annotations.NullMarked;
