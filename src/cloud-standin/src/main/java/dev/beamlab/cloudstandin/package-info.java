/**
 * A loopback stand-in for Dataflow and Cloud Storage, after their discovery documents: the methods
 * that Beam and a session call. It runs no job. For tests and the benchmark.
 */
@Internal
@NullMarked
package dev.beamlab.cloudstandin;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
