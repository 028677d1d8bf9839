package dev.beamlab.engine.keyed;

import dev.beamlab.engine.runtime.SerializedCode;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.Combine;

/** A CombineFn that a grouping step applies as it goes, and the coder of its accumulators. */
public record Combiner(
    SerializedCode<Combine.CombineFn<Object, Object, Object>> fn, Coder<Object> accumulatorCoder) {}
