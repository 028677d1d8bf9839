/**
 * Dataflow and Flink, each a {@code Runner}: their settings, the handle on a job, and a local Flink
 * cluster. Uses shipping and the session; only ClusterGate names Flink's classes, which are an
 * extra.
 */
@NullMarked
package dev.beamlab.remote;

import org.jspecify.annotations.NullMarked;
