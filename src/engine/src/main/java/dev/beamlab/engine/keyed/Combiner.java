package dev.beamlab.engine.keyed;

import dev.beamlab.engine.runtime.Blueprint;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.Combine;

/** A CombineFn that a grouping step applies as it goes, and the coder of its accumulators. */
public record Combiner(
    Blueprint<Combine.CombineFn<Object, Object, Object>> fn, Coder<Object> accumulatorCoder) {}
