package dev.beamlab.session.sql;

import dev.beamlab.library.sql.QueryText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** Finds the tables that a query reads and does not define. */
final class TableNames {
  private static final String BEFORE_TABLE = "from|join|,|\\(";
  private static final String ENDS_FROM =
      "where|group|order|having|limit|offset|fetch|union|intersect|except|window|qualify";

  /** How far the text within one pair of brackets has come. A function may have a FROM too. */
  private enum Clause {
    NO_SELECT,
    OTHER,
    FROM
  }

  private TableNames() {}

  /** As they were typed. */
  static Set<String> of(QueryText query) {
    Set<String> tables = new LinkedHashSet<>();
    Set<String> defined = new HashSet<>();
    Deque<Clause> outer = new ArrayDeque<>();
    Clause clause = Clause.NO_SELECT;
    for (int i = 0; !query.at(i).text().isEmpty(); i++) {
      String word = query.at(i).word();
      String before = query.at(i - 1).word();
      if (word.equals("(")) {
        outer.push(clause);
        // Joins may stand in brackets of their own.
        boolean joins =
            clause == Clause.FROM
                && before.matches(BEFORE_TABLE)
                && !query.at(i + 1).word().matches("values|with");
        clause = joins ? Clause.FROM : Clause.NO_SELECT;
      } else if (word.equals(")") && !outer.isEmpty()) {
        clause = outer.pop();
      } else if (query.isName(i)) {
        boolean read =
            before.equals("table") || (clause == Clause.FROM && before.matches(BEFORE_TABLE));
        if (query.defines(i)) {
          defined.add(query.at(i).name());
        } else if (read && !query.at(i + 1).text().equals(".")) {
          tables.add(query.at(i).name());
        }
      } else if (word.equals("select") || (clause == Clause.FROM && word.matches(ENDS_FROM))) {
        clause = Clause.OTHER;
      } else if (clause == Clause.OTHER && word.equals("from") && !before.equals("distinct")) {
        clause = Clause.FROM;
      }
    }
    tables.removeIf(table -> defined.stream().anyMatch(table::equalsIgnoreCase));
    return tables;
  }
}
