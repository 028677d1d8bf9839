package dev.beamlab.library.sql.plan;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.sql.functions.Expr;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which columns of each relation anything uses, so that no other is read, worked out or moved. */
public final class UsedColumns {
  private final Map<Relation, BitSet> used = new HashMap<>();

  public UsedColumns(Relation root) {
    BitSet all = new BitSet();
    all.set(0, root.width());
    use(root, all);
  }

  public List<Expr.Ref> of(Relation relation) {
    List<Expr.Ref> columns = relation.columns();
    return requireNonNull(used.get(relation)).stream().mapToObj(columns::get).toList();
  }

  /** Those of its inputs, side by side, that a relation needs. */
  public BitSet by(Relation relation) {
    BitSet own = requireNonNull(used.get(relation));
    BitSet needed = new BitSet();
    if (relation instanceof Relation.Project project) {
      own.stream().forEach(column -> needed.or(project.values().get(column).columns()));
      return needed;
    } else if (!(relation instanceof Relation.Aggregate)) {
      needed.or(own.get(0, relation.inputs().stream().mapToInt(Relation::width).sum()));
    }
    relation.expressions().forEach(expr -> needed.or(expr.columns()));
    return needed;
  }

  private void use(Relation relation, BitSet columns) {
    BitSet known = used.get(relation);
    BitSet all = (BitSet) columns.clone();
    all.or(known == null ? columns : known);
    if (all.equals(known)) {
      return;
    }
    used.put(relation, all);
    BitSet needed = by(relation);
    int start = 0;
    for (Relation input : relation.inputs()) {
      int end = start + input.width();
      use(input, needed.get(start, end));
      start = relation instanceof Relation.Union ? 0 : end;
    }
  }
}
