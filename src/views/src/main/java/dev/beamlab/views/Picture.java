package dev.beamlab.views;

/** A view that can also be saved as SVG. */
public sealed interface Picture extends View permits StepGraph, Chart, Timeline {}
