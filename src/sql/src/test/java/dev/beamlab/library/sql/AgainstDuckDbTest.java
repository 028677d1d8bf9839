package dev.beamlab.library.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.library.sql.functions.Functions;
import dev.beamlab.library.sql.values.ValueException;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Random queries on random tables. {@code -Dqueries=10000} tries more, and {@code -Dseed} others.
 */
class AgainstDuckDbTest {
  private static final int FOR_EACH_DATABASE = 50;

  @Test
  void aSampleOfQueriesGivesDuckDbsAnswers() throws SQLException {
    assertThat(differences(Integer.getInteger("seed", 0), Integer.getInteger("queries", 100)))
        .isEmpty();
  }

  @Test
  @Tag("slow")
  void moreQueriesDoToo() throws SQLException {
    assertThat(differences(100, 1000)).isEmpty();
  }

  @Test
  void theGeneratorUsesEveryFunction() {
    Set<String> unused = new TreeSet<>(Functions.names());
    unused.removeIf(name -> name.startsWith("$"));
    for (int seed = 0; seed < 10_000 && !unused.isEmpty(); seed++) {
      Token.all(Grammar.spelt(query(seed).text(), true).replace("||", " CONCAT "))
          .forEach(token -> unused.remove(token.text()));
    }
    assertThat(unused).containsOnly("||", "<>");
  }

  private static Queries.Query query(int seed) {
    // Random gives much the same first numbers for neighbouring seeds.
    Queries queries = new Queries(new SplittableRandom(seed).nextLong());
    return seed % 10 == 9 ? queries.extreme() : queries.next();
  }

  static List<String> differences(int first, int count) throws SQLException {
    List<String> differences = new ArrayList<>();
    Map<String, Integer> outcomes = new TreeMap<>();
    for (int seed = first; seed < first + count; ) {
      try (Database database = Samples.of(seed / FOR_EACH_DATABASE)) {
        do {
          Queries.Query query = query(seed);
          String outcome = compare(database, query, seed % 10 == 9);
          outcomes.merge(outcome.lines().findFirst().orElseThrow(), 1, Integer::sum);
          if (outcome.contains("\n")) {
            differences.add(
                "seed " + seed + ": " + outcome + "\n  " + Grammar.spelt(query.text(), true));
          }
        } while (++seed % FOR_EACH_DATABASE != 0 && seed < first + count);
      }
    }
    System.out.println(outcomes);
    return differences;
  }

  /** One line if all is well. */
  private static String compare(Database database, Queries.Query query, boolean mayFail) {
    List<List<Object>> theirs = null;
    String failure = "";
    try {
      theirs = database.theirs(Grammar.spelt(query.text(), false));
    } catch (SQLException e) {
      failure = e.getMessage();
    }
    try {
      List<List<Object>> ours = database.ours(Grammar.spelt(query.text(), true));
      if (theirs == null) {
        return "only DuckDB fails\n  " + failure + "\n  " + ours;
      }
      if (query.text().contains("CORR(")) {
        // Of a constant it is null, as in PostgreSQL.
        theirs.forEach(row -> Collections.replaceAll(row, Double.NaN, null));
      }
      return Database.agree(ours, theirs, query.ordered())
          ? ours.isEmpty() ? "same, with no rows" : "same"
          : "different\n  ours:   " + ours + "\n  DuckDB: " + theirs;
    } catch (RuntimeException e) {
      if (mayFail
          && ExceptionUtils.getRootCause(e) instanceof ValueException
          && (theirs == null || theirs.stream().anyMatch(row -> isBeyondTypes(row.get(0))))) {
        return theirs == null ? "both fail" : "overflows here";
      }
      Throwable root = ExceptionUtils.getRootCause(e);
      return (e instanceof QueryException ? "refused" : "fails")
          + "\n  "
          + root
          + " at "
          + root.getStackTrace()[0]
          + "\n  "
          + failure;
    }
  }

  /** DuckDB gives an infinity where PostgreSQL fails, and sums BIGINT in 128 bits. */
  private static boolean isBeyondTypes(Object value) {
    return (value instanceof Double number && !Double.isFinite(number))
        || (value instanceof BigInteger sum && sum.bitLength() >= Long.SIZE);
  }
}
