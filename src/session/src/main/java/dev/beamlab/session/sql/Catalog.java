package dev.beamlab.session.sql;

import dev.beamlab.code.Holders;
import dev.beamlab.library.sql.QueryText;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.rebuild.Rebuilder;
import dev.beamlab.session.steps.History;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;

/** The session's collections, as tables that are named by their variables. */
public final class Catalog {
  private final Map<String, Field> variables = new LinkedHashMap<>();
  private final Map<String, PCollection<?>> collections = new LinkedHashMap<>();

  private final Holders holders;
  private final Rebuilder rebuilder;

  public Catalog(Holders holders, Rebuilder rebuilder) {
    this.holders = holders;
    this.rebuilder = rebuilder;
  }

  private void readVariables() {
    for (Field variable : holders.variables()) {
      variables.put(variable.getName(), variable);
      if (Holders.valueOf(variable) instanceof PCollection<?> collection) {
        collections.put(variable.getName(), collection);
      }
    }
  }

  /** Those that a query reads. They are in order of name, so that an edit has the same input. */
  public PCollectionTuple tablesOf(QueryText query) {
    Collection<String> named = TableNames.of(query);
    rebuilder.updateTables(
        name ->
            named.stream().anyMatch(typed -> !QueryText.meanings(typed, Set.of(name)).isEmpty()));
    readVariables();
    Map<String, PCollection<?>> tables = new TreeMap<>();
    for (String typed : named) {
      List<String> meant = QueryText.meanings(typed, collections.keySet());
      if (meant.size() != 1) {
        throw unknown(typed);
      }
      tables.put(
          meant.get(0), rebuilder.current(Objects.requireNonNull(collections.get(meant.get(0)))));
    }
    Pipeline pipeline =
        tables.values().stream()
            .map(PCollection::getPipeline)
            .findFirst()
            .orElseGet(Catalog::latest);
    PCollectionTuple tuple = PCollectionTuple.empty(pipeline);
    for (var table : tables.entrySet()) {
      if (!table.getValue().getPipeline().equals(pipeline)) {
        throw new SessionError(
            "The tables "
                + String.join(" and ", tables.keySet())
                + " belong to different pipelines.",
            "Declare them again on one pipeline.");
      }
      tuple = tuple.and(table.getKey(), table.getValue());
    }
    return tuple;
  }

  private SessionError unknown(String name) {
    List<String> names =
        collections.keySet().stream().filter(each -> !each.startsWith("$")).toList();
    Field variable = variables.get(name);
    String problem =
        variable == null
            ? "There is no table " + name + "."
            : "The variable "
                + name
                + " is "
                + (Holders.valueOf(variable) == null ? "null." : "not a PCollection.");
    return new SessionError(
        problem,
        names.isEmpty()
            ? "A table is a variable that holds a PCollection, and there is none yet."
            : "The tables are " + String.join(", ", names) + ".");
  }

  private static Pipeline latest() {
    List<History> all = History.all().stream().filter(each -> !each.steps().isEmpty()).toList();
    return all.isEmpty() ? Pipeline.create() : all.get(all.size() - 1).pipeline();
  }
}
