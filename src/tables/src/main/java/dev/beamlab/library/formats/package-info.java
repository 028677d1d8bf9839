/**
 * The values in Parquet files, Avro files and workbooks, read and written as a Row holds them. A
 * format's libraries are optional, and only the classes named after it link to them.
 */
@Internal
@NullMarked
package dev.beamlab.library.formats;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
