package dev.beamlab.session;

import dev.beamlab.code.Holders;
import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.QueryText;
import dev.beamlab.library.sql.query.Query;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Snippets;
import dev.beamlab.session.sql.Catalog;
import dev.beamlab.session.sql.SqlWarmUp;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Set;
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
    PCollectionTuple tables = new Catalog(session.holders(), session.rebuilder()).tablesOf(text);
    List<String> names = tables.getAll().keySet().stream().map(TupleTag::getId).toList();
    // A look leaves out the table's own read if nothing else uses it. A cache is quicker still.
    Set<String> readAgain =
        names.stream()
            .filter(name -> !session.caches().keeps(tables.get(name)))
            .collect(Collectors.toSet());
    if (session.snippets() instanceof Snippets.WithSource host) {
      host.program().journal().queried(query, names);
    }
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
