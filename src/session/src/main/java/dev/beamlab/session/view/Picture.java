package dev.beamlab.session.view;

/** A view that can also be saved as SVG. */
public sealed interface Picture extends View permits StepGraph, Chart, Timeline {}
