package dev.beamlab.library.tables;

import org.jspecify.annotations.Nullable;

/**
 * A row that does not fit its table.
 *
 * @param line the line on which the row starts, or in a file with no lines the row's number, from 1
 * @param column the first column that does not fit, or null if the row as a whole does not
 * @param text the whole row, or of Parquet and Avro the columns that were read
 */
public record BadRow(String file, long line, @Nullable String column, String reason, String text) {}
