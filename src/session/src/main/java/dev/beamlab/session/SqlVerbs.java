package dev.beamlab.session;

import dev.beamlab.code.Holders;
import dev.beamlab.code.journal.Transcript;
import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.QueryText;
import dev.beamlab.library.sql.query.Query;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.sql.Catalog;
import dev.beamlab.session.sql.SqlWarmUp;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** What users type to query their collections. */
public final class SqlVerbs {
  private SqlVerbs() {}

  /** Applies a query. Each variable that holds a collection is a table. */
  public static PCollection<Row> sql(String query) {
    Session session = Session.current();
    QueryText text = new QueryText(Arguments.given("sql", query));

    if (text.isEmpty()) {
      throw new SessionError("The query is empty.", "For example: SELECT * FROM counts");
    }
    SqlWarmUp.await();
    Optional<Transcript> source = session.snippets().transcript();
    Predicate<String> declared =
        name -> source.isEmpty() || source.get().variables().contains(name);
    PCollectionTuple tables = new Catalog(session.holders(), declared).tablesOf(text);
    List<String> names = tables.getAll().keySet().stream().map(TupleTag::getId).toList();
    source.ifPresent(known -> known.journal().queried(query, names));
    // A look leaves out the table's own read if nothing else uses it. A cache is quicker still.
    Set<String> readAgain =
        names.stream()
            .filter(name -> !session.caches().keeps(tables.get(name)))
            .collect(Collectors.toSet());
    try {
      return tables.apply(new Query(stepName(), query, readAgain));
    } catch (RuntimeException e) {
      QueryException wrong = ExceptionUtils.throwableOfType(e, QueryException.class);
      throw wrong == null ? e : new SessionError(wrong.problem(), wrong.advice());
    }
  }

  /** That of the variable which is being declared, if it is for a collection. */
  private static String stepName() {
    return Holders.running()
        .flatMap(Holders::variable)
        .filter(variable -> variable.getType() == PCollection.class)
        .map(Field::getName)
        .filter(name -> !name.startsWith("$"))
        .orElse(Query.NAME);
  }
}
