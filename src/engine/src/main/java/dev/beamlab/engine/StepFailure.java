package dev.beamlab.engine;

import org.jspecify.annotations.Nullable;

/**
 * Why a run failed.
 *
 * @param step the full name of the step that threw
 * @param hasElement false if it threw outside any element, as in its setup
 * @param cause what the user's code threw, unwrapped
 */
public record StepFailure(
    String step, boolean hasElement, @Nullable Object element, Throwable cause) {}
