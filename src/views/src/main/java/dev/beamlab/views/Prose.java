package dev.beamlab.views;

/** Lines of text, laid out for a fixed-width font. */
public record Prose(String text) implements View {}
