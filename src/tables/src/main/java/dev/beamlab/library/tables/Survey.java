package dev.beamlab.library.tables;

import java.io.IOException;
import java.util.List;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.commons.io.function.IOPredicate;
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
      Layout layout =
          settings.isJson()
              ? JsonLayout.of(file, settings)
              : new CsvHead(file, settings, declared).layout();
      ColumnGuess table = new ColumnGuess(settings);
      if (declared != null && layout instanceof CsvLayout csv) {
        ignoreText(table, csv.names(), declared);
      }
      return of(file, layout, table, chars);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  /** A longer survey of the same file. */
  Survey extendedTo(long moreChars, ReadSettings settings) {
    return of(file, layout, new ColumnGuess(settings), moreChars);
  }

  /** A column that is read as text, or not at all, has no notation to find. */
  private static void ignoreText(ColumnGuess table, List<String> header, Schema declared) {
    header.forEach(name -> table.field(name).ignored = true);
    ColumnNames names = new ColumnNames(header);
    for (Schema.Field field : declared.getFields()) {
      if (!field.getType().getTypeName().isStringType()) {
        names.closestTo(field.getName()).forEach(name -> table.field(name).ignored = false);
      }
    }
  }

  /** Reads about so many characters again, and throws if a row among them holds totals. */
  void refuseTotals(long within) {
    read(
        file,
        layout,
        rows -> {
          layout.refuseTotals(rows, within);
          return true;
        });
  }

  private static Survey of(TableFile file, Layout layout, ColumnGuess table, long chars) {
    boolean complete = read(file, layout, rows -> layout.survey(rows, chars, table));
    Survey survey = new Survey(file, layout, table, chars, complete);
    if (table.mayHoldTotals) {
      survey.refuseTotals(chars);
    }
    return survey;
  }

  private static boolean read(TableFile file, Layout layout, IOPredicate<RawRows> pass) {
    try (RawRows rows = layout.rows(file)) {
      try {
        return pass.test(rows);
      } catch (Misfit e) {
        throw e.at(file, layout.firstLine() - 1 + rows.line());
      }
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }
}
