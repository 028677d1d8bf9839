package dev.beamlab.kernel.notebook;

import java.util.Map;

/**
 * A notebook's code cells as they stand in the front end.
 *
 * @param document tells apart notebooks that share a kernel
 * @param sources by cell id, from top to bottom
 */
public record CellLayout(String document, Map<String, String> sources) {}
