package dev.beamlab.library.sql.calcite;

import dev.beamlab.library.sql.QueryText;
import dev.beamlab.library.sql.Token;
import dev.beamlab.library.sql.functions.Functions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A query as Calcite's parser takes it, and the way back to what was typed. */
final class Spelling {
  /** Other functions are quoted, so that the parser takes none for a keyword. */
  private static final Pattern WITH_OWN_SYNTAX =
      Pattern.compile(
          "AND|OR|NOT|I?LIKE|ARRAY|COUNT|TRIM|SUBSTRING|FLOOR|CEIL(ING)?|(STRING|ARRAY)_AGG|TIMESTAMPDIFF");

  private static final Pattern INTERVAL = Pattern.compile("' *(-?[\\d.]+) *([a-zA-Z]+) *'");

  final QueryText query;
  private final StringBuilder text = new StringBuilder();

  /** For each character of the text, its position in the query. */
  private final List<Integer> origins = new ArrayList<>();

  Spelling(QueryText query, Collection<String> names) {
    this.query = query;
    List<Token> changes = new ArrayList<>(query.quoting(names));
    for (int i = 0; !query.at(i).text().isEmpty(); i++) {
      Token token = query.at(i);
      Token next = query.at(i + 1);
      Matcher interval = INTERVAL.matcher(next.text());
      if (next.text().equals("(") && (isPlainFunction(token) || isPlainTrim(i))) {
        changes.add(token.replaced("`" + token.text() + "`"));
      } else if (token.word().equals("interval") && interval.matches()) {
        changes.add(next.replaced("'" + interval.group(1) + "' " + interval.group(2)));
      } else if (token.text().equals("::")) {
        int last = query.at(i + 2).word().equals("precision") ? i + 2 : i + 1;
        if (query.at(last + 1).text().equals("(")) {
          last += query.at(last + 3).text().equals(",") ? 5 : 3;
        }
        int end = Math.max(token.end(), query.at(last).end());
        String type = query.text().substring(token.end(), end);
        changes.add(new Token("[CAST(NULL AS " + type + ")]", token.start(), end));
      }
    }
    changes.sort(Comparator.comparingInt(Token::start));
    changes.add(new Token("", query.text().length(), query.text().length()));
    int done = 0;
    for (Token change : changes) {
      if (change.start() >= done) {
        text.append(query.text(), done, change.start()).append(change.text());
        IntStream.range(done, change.start()).forEach(origins::add);
        origins.addAll(Collections.nCopies(change.text().length(), change.start()));
        done = change.end();
      }
    }
  }

  private static boolean isPlainFunction(Token token) {
    String name = token.text().toUpperCase(Locale.ROOT);
    return Character.isLetter(name.charAt(0))
        && (name.matches("DATE|DATE_PART") || !Functions.named(name).isEmpty())
        && !WITH_OWN_SYNTAX.matcher(name).matches();
  }

  /** The parser knows TRIM(x FROM text), and not TRIM(text, x). */
  private boolean isPlainTrim(int i) {
    int depth = query.at(i).word().equals("trim") ? 1 : 0;
    for (int j = i + 2; depth > 0 && !query.at(j).text().isEmpty(); j++) {
      String text = query.at(j).text();
      if (depth == 1 && text.equals(",")) {
        return true;
      }
      depth += text.equals("(") ? 1 : text.equals(")") ? -1 : 0;
    }
    return false;
  }

  String text() {
    return text.toString();
  }

  /** The position in the query of a line and a column of the text, both counted from 1. */
  int origin(int line, int column) {
    int start = 0;
    for (int i = 1; i < line; i++) {
      start = text.indexOf("\n", start) + 1;
    }
    return origins.isEmpty()
        ? 0
        : origins.get(Math.max(0, Math.min(origins.size(), start + column) - 1));
  }
}
