/**
 * Reads and writes CSV and JSON tables. A survey of a file's first rows settles its layout and
 * types; a source then parses it in parallel. Uses Beam core, FastCSV and Jackson.
 */
@NullMarked
package dev.beamlab.library.tables;

import org.jspecify.annotations.NullMarked;
