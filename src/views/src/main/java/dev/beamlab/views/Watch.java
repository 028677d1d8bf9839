package dev.beamlab.views;

import java.util.List;

/** What a stream has given so far. The notes stand in place of the table's own footer. */
public record Watch(Preview table, List<String> notes) implements View {}
