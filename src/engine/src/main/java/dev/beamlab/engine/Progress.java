package dev.beamlab.engine;

import java.util.OptionalDouble;

/**
 * How far a run has come.
 *
 * @param elementsRead how many elements the sources have given
 * @param elementsSeen the most that any one step has emitted, which also counts what a DoFn reads
 * @param step the full name of the source or grouping step whose output is being processed
 * @param fraction how much of that step's output is done, from 0 to 1, unless it is a stream
 */
public record Progress(
    long elementsRead, long elementsSeen, String step, OptionalDouble fraction) {}
