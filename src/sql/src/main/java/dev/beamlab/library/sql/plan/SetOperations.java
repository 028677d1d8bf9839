package dev.beamlab.library.sql.plan;

import static dev.beamlab.library.joins.Kind.ANTI;
import static dev.beamlab.library.joins.Kind.SEMI;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.functions.Cast;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.functions.Logic;
import dev.beamlab.library.sql.values.Type;
import java.util.ArrayList;
import java.util.List;

/** UNION, INTERSECT and EXCEPT, in terms of other relations. */
public final class SetOperations {
  private SetOperations() {}

  public static Relation union(List<Relation> parts, boolean all) {
    List<Ref> columns = common(parts);
    List<Relation> alike = parts.stream().map(part -> widened(part, columns)).toList();
    List<List<Expr.Constant>> rows = alike.stream().map(SetOperations::constants).toList();
    Relation union =
        rows.stream().allMatch(row -> row.size() == columns.size())
            ? new Relation.Literals(rows, columns)
            : new Relation.Union(alike, columns);
    return all ? union : union.groupBy(columns);
  }

  /** The values of a part that is one row of constants, so that VALUES is one step. */
  private static List<Expr.Constant> constants(Relation part) {
    if (part instanceof Relation.Literals literals) {
      return literals.rows().size() == 1 ? literals.rows().get(0) : List.of();
    }
    if (!(part instanceof Relation.Project project)) {
      return List.of();
    }
    List<Expr.Constant> input = constants(project.input());
    if (input.size() < project.input().width()) {
      return List.of();
    }
    return project.values().stream()
        .map(value -> value.over(input).folded())
        .filter(Expr.Constant.class::isInstance)
        .map(Expr.Constant.class::cast)
        .toList();
  }

  /** The rows of the first part that are in every other part, or that are in none. */
  public static Relation filter(List<Relation> parts, boolean present, boolean all) {
    List<Ref> columns = common(parts);
    Relation kept = widened(parts.get(0), columns);
    for (Relation part : parts.subList(1, parts.size())) {
      // With ALL, the nth copy of a row goes with its nth copy on the other side.
      Relation left = all ? kept.withRowNumber(columns, List.of()) : kept;
      Relation right = widened(part, columns);
      right = all ? right.withRowNumber(columns, List.of()) : right;
      List<Ref> theirs = right.columns().stream().map(c -> c.at(c.index() + left.width())).toList();
      Expr same = Logic.AND.of(Domain.same(left.columns(), theirs));
      kept = new Relation.Join(present ? SEMI : ANTI, left, right, same).select(columns);
    }
    return all ? kept : kept.groupBy(columns);
  }

  private static List<Ref> common(List<Relation> parts) {
    List<Ref> columns = new ArrayList<>(parts.get(0).columns());
    for (Relation part : parts) {
      for (Ref column : part.columns()) {
        Ref first = columns.get(column.index());
        Type type = first.type().common(column.type());
        if (type == null) {
          throw new QueryException(
              "The column %s is %s in one part of the query and %s in another."
                  .formatted(first.name(), first.type(), column.type()),
              "Use CAST.");
        }
        columns.set(column.index(), new Ref(column.index(), first.name(), type));
      }
    }
    return columns;
  }

  private static Relation widened(Relation part, List<Ref> columns) {
    List<Expr> values =
        part.columns().stream()
            .map(column -> Cast.widen(column, columns.get(column.index()).type().kind()))
            .toList();
    return new Relation.Project(part, values, columns);
  }
}
