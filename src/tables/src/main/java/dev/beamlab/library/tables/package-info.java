/**
 * Reads and writes tables. A file's own schema, or a survey of its first rows, settles its layout
 * and types; a source then reads it in parallel. Uses Beam core, FastCSV, Jackson and {@code
 * formats}.
 */
@NullMarked
package dev.beamlab.library.tables;

import org.jspecify.annotations.NullMarked;
