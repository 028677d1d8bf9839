package dev.beamlab.views.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.views.Cell;
import dev.beamlab.views.Preview;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextTableTest {
  private static Preview table(List<String> headings, Object[]... rows) {
    return Preview.of(
        headings,
        Arrays.stream(rows).map(row -> Arrays.stream(row).map(Cell::of).toList()).toList());
  }

  private static Object[] row(Object... values) {
    return values;
  }

  @Test
  void numbersAlignRightEvenAmongNulls() {
    Preview table =
        table(List.of("bird", "n"), row("owl", 7), row("finch", null), row(null, 12345));
    assertThat(TextViews.render(table, 80))
        .isEqualTo(
            """
            bird       n
            -----  -----
            owl        7
            finch   null
            null   12345
            3 rows
            """);
  }

  @Test
  void anEmptyTableKeepsItsHeadings() {
    assertThat(TextViews.render(table(List.of("key", "value")), 80))
        .isEqualTo("key  value\n---  -----\n0 rows\n");
  }

  @Test
  void wideCharactersTakeTwoColumns() {
    assertThat(TextViews.render(table(List.of("a", "b"), row("梟梟", 1), row("owl", 2)), 80))
        .isEqualTo("a     b\n----  -\n梟梟  1\nowl   2\n2 rows\n");
    assertThat(Text.cut("梟梟梟梟梟", 8)).isEqualTo("梟梟...");
  }

  @Test
  void controlCharactersCannotActOnTheTerminal() {
    String hostile = "\033[2J\n\t" + (char) 0x202e;
    assertThat(TextViews.render(table(List.of("a"), row(hostile)), 80).lines())
        .element(2)
        .isEqualTo("\\u001b[2J\\n\\t\\u202e");
  }

  @Test
  void aNarrowScreenCutsTextAndNamesHiddenColumnsButNeverCutsANumber() {
    Preview table =
        table(List.of("text", "n", "rest"), row("x".repeat(40), Long.MAX_VALUE, "y".repeat(40)));
    assertThat(TextViews.render(table, 34))
        .isEqualTo(
            """
            text                             n
            -------------  -------------------
            xxxxxxxxxx...  9223372036854775807
            1 more column: rest
            1 row
            """);
  }
}
