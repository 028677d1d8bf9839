package dev.beamlab.views;

/** Where a run spent its time. A table with no rows is left out. */
public record Profile(String summary, Preview steps, Preview hotKeys, Preview metrics)
    implements View {}
