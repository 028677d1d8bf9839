package dev.beamlab.engine.runtime;

/**
 * How to carry out one run.
 *
 * @param memoryBytes how much grouped data to hold before spilling, or 0 to follow the heap's size
 * @param acknowledge whether checkpoints and bundles are finalized
 */
public record RunSettings(
    int parallelism, long memoryBytes, boolean checks, boolean profile, boolean acknowledge) {}
