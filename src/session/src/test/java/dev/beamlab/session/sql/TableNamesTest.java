package dev.beamlab.session.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.library.sql.QueryText;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TableNamesTest {
  private static Set<String> tables(String query) {
    return TableNames.of(new QueryText(query));
  }

  @Test
  void tablesAreFoundInListsJoinsAndSubqueries() {
    assertThat(tables("SELECT x, y FROM a, (SELECT z FROM b), `c d` JOIN E ON x = y ORDER BY x, y"))
        .containsExactly("a", "b", "c d", "E");
  }

  @Test
  void aNameThatTheQueryDefinesIsNoTable() {
    assertThat(tables("WITH big AS (SELECT * FROM a) SELECT * FROM BIG")).containsExactly("a");
  }

  @Test
  void aFromInAnExpressionNamesNoTable() {
    assertThat(tables("SELECT EXTRACT(YEAR FROM day), x IS DISTINCT FROM y FROM a"))
        .containsExactly("a");
  }
}
