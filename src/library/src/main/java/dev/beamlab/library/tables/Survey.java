package dev.beamlab.library.tables;

import java.io.IOException;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.schemas.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What the first rows of one file show.
 *
 * @param chars about how many characters it was asked to cover
 * @param complete whether those were all its rows
 */
record Survey(TableFile file, Layout layout, ColumnGuess table, long chars, boolean complete) {

  /** Surveys about {@code chars} characters. */
  static Survey of(Metadata metadata, ReadSettings settings, @Nullable Schema declared, long chars)
      throws IOException {
    TableFile file = new TableFile(metadata, settings);
    try {
      return of(file, Layout.of(file, settings, declared), settings, chars);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  /** A longer survey of the same file. */
  Survey extendedTo(long moreChars, ReadSettings settings) {
    return of(file, layout, settings, moreChars);
  }

  private static Survey of(TableFile file, Layout layout, ReadSettings settings, long chars) {
    ColumnGuess table = new ColumnGuess(settings);
    try (RawRows rows = layout.rows(file.fromLine(layout.firstLine()))) {
      try {
        return new Survey(file, layout, table, chars, layout.survey(rows, chars, table));
      } catch (Misfit e) {
        throw e.at(file.name(), layout.firstLine() - 1 + rows.line());
      }
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }
}
