package dev.beamlab.library.sql.query;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.sql.QueryText;
import dev.beamlab.library.sql.calcite.Planner;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.plan.Relation;
import dev.beamlab.library.sql.steps.Steps;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollection.IsBounded;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;

/** Plans a query when it is applied, and applies the plan's steps. */
public final class Query extends PTransform<PCollectionTuple, PCollection<Row>> {
  public static final String NAME = "Sql";

  private final String query;
  private final Set<String> readAgain;

  /**
   * @param readAgain the tables that may be read from their files again, with only the columns that
   *     are used. That is a gain only where a read that nothing uses is left out of the run.
   */
  public Query(String name, String query, Set<String> readAgain) {
    super(name);
    this.query = query;
    this.readAgain = Set.copyOf(readAgain);
  }

  @Override
  public PCollection<Row> expand(PCollectionTuple input) {
    QueryText text = new QueryText(query);
    Map<String, Table> tables = Table.of(input, text);
    Map<String, List<Ref>> columns = new LinkedHashMap<>();
    tables.forEach((name, table) -> columns.put(name, table.columns()));
    boolean ends =
        input.getAll().values().stream().allMatch(t -> t.isBounded() == IsBounded.BOUNDED);
    String listing = String.join("\n", tables.values().stream().map(Table::listing).toList());
    Relation plan =
        new Planner(text, columns).plan(ends ? LocalDateTime.now(ZoneOffset.UTC) : null, listing);
    return new Steps(
            input.getPipeline(),
            plan,
            (name, used) -> requireNonNull(tables.get(name)).rows(used, readAgain.contains(name)))
        .apply();
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder.add(DisplayData.item("query", query));
  }
}
