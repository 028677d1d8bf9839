package dev.beamlab.session.view;

/** Where a run spent its time. A table with no rows is left out. */
public record Profile(String summary, Preview steps, Preview hotKeys, Preview metrics)
    implements View {}
