package dev.beamlab.library.sql.plan;

import static dev.beamlab.library.joins.Kind.INNER;
import static dev.beamlab.library.sql.plan.Relation.concat;
import static java.util.Objects.requireNonNull;

import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.functions.Logic;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Moves conditions down into joins, and orders inner joins so that each has a key if it can.
 * Nothing is known of sizes, so tables otherwise keep the order in which they were written.
 */
public final class JoinOrder {
  /** The inputs of adjoining inner joins. The conditions are over their columns, side by side. */
  private final List<Relation> parts = new ArrayList<>();

  private final List<BitSet> spans = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();
  private int width;

  private JoinOrder() {}

  public static Relation of(Relation relation) {
    return plan(relation, List.of());
  }

  private static Relation plan(Relation relation, List<Expr> conditions) {
    if (relation instanceof Relation.Filter filter) {
      return plan(filter.input(), concat(terms(filter.condition()), conditions));
    } else if (relation instanceof Relation.Join join) {
      return join.kind() == INNER
          ? new JoinOrder().inner(join, conditions)
          : outer(join, conditions);
    } else if (relation instanceof Relation.Project project
        && beneath(project) instanceof Relation.Join) {
      List<Expr> below = conditions.stream().map(term -> term.over(project.values())).toList();
      return project.map(input -> plan(input, below), expr -> expr);
    }
    return relation.map(JoinOrder::of, expr -> expr).where(conditions);
  }

  private static Relation beneath(Relation relation) {
    return relation instanceof Relation.Project || relation instanceof Relation.Filter
        ? beneath(relation.inputs().get(0))
        : relation;
  }

  /** A term that every branch of an OR has is a term too, and may be a key. */
  private static List<Expr> terms(Expr condition) {
    Set<Expr> terms = new LinkedHashSet<>();
    for (Expr term : condition.terms(Logic.AND)) {
      List<Expr> branches = term.terms(Logic.OR);
      for (Expr part : branches.size() > 1 ? branches.get(0).terms(Logic.AND) : List.<Expr>of()) {
        if (part instanceof Expr.Call call
            && call.operands().stream().noneMatch(Expr.Call.class::isInstance)
            && call.operation() instanceof Logic
            && branches.stream().allMatch(branch -> branch.terms(Logic.AND).contains(part))) {
          terms.add(part);
        }
      }
      terms.add(term);
    }
    return List.copyOf(terms);
  }

  /** WHERE moves into a side that is never padded, and ON into one whose rows need a match. */
  private static Relation outer(Relation.Join join, List<Expr> conditions) {
    int split = join.left().width();
    Predicate<Expr> ofLeft = term -> term.columns().length() <= split;
    Predicate<Expr> ofRight = term -> term.columns().previousSetBit(split - 1) < 0;
    List<Expr> above = new ArrayList<>(conditions);
    List<Expr> on = new ArrayList<>(terms(join.condition()));
    List<Expr> left = List.of();
    List<Expr> right = List.of();
    if (!join.kind().keepsRight) {
      left = take(above, ofLeft);
      right = take(on, ofRight);
    } else if (!join.kind().keepsLeft) {
      left = take(on, ofLeft);
      right = take(above, ofRight);
    }
    return new Relation.Join(
            join.kind(),
            plan(join.left(), left),
            plan(join.right(), right.stream().map(term -> term.shifted(-split)).toList()),
            Logic.AND.of(on))
        .where(above);
  }

  private static List<Expr> take(List<Expr> terms, Predicate<Expr> wanted) {
    List<Expr> taken = terms.stream().filter(wanted).toList();
    terms.removeIf(wanted);
    return taken;
  }

  private Relation inner(Relation.Join join, List<Expr> above) {
    List<? extends Expr> outputs = gather(join);
    above.forEach(term -> conditions.add(term.over(outputs)));
    int[] positions = new int[width];
    UnaryOperator<Expr> placed = expr -> expr.mapRefs(ref -> ref.at(positions[ref.index()]));
    BitSet joined = new BitSet();
    Relation result = null;
    while (!parts.isEmpty()) {
      int next = next(joined);
      BitSet span = spans.remove(next);
      int start = span.nextSetBit(0);
      List<Expr> own = take(conditions, term -> isWithin(term, span));
      Relation part = plan(parts.remove(next), own.stream().map(t -> t.shifted(-start)).toList());
      span.stream().forEach(column -> positions[column] = joined.cardinality() + column - start);
      joined.or(span);
      List<Expr> on =
          take(conditions, term -> isWithin(term, joined)).stream().map(placed).toList();
      result = result == null ? part : new Relation.Join(INNER, result, part, Logic.AND.of(on));
    }
    return new Relation.Project(
        requireNonNull(result), outputs.stream().map(placed).toList(), join.columns());
  }

  /** Gives the relation's columns in terms of those of the parts. */
  private List<? extends Expr> gather(Relation relation) {
    if (!(beneath(relation) instanceof Relation.Join bottom && bottom.kind() == INNER)) {
      int start = width;
      width += relation.width();
      BitSet span = new BitSet();
      span.set(start, width);
      parts.add(relation);
      spans.add(span);
      return relation.columns().stream().map(column -> column.shifted(start)).toList();
    }
    List<Expr> columns = new ArrayList<>();
    relation.inputs().forEach(input -> columns.addAll(gather(input)));
    if (relation instanceof Relation.Project project) {
      return project.values().stream().map(value -> value.over(columns)).toList();
    }
    conditions.addAll(terms(relation.expressions().get(0).over(columns)));
    return columns;
  }

  /** The first part that has a key to the columns joined so far, or else the first. */
  private int next(BitSet joined) {
    for (int i = 0; i < spans.size(); i++) {
      for (Expr condition : conditions) {
        if (key(condition, joined, spans.get(i)) != null) {
          return i;
        }
      }
    }
    return 0;
  }

  /** The term with its left side's value first, if it equates a value from each side. */
  public static Expr.@Nullable Call key(Expr term, BitSet left, BitSet right) {
    if (term instanceof Expr.Call call
        && (call.operation() == Logic.EQUAL || call.operation() == Logic.SAME)
        && call.operands().stream().noneMatch(operand -> operand.columns().isEmpty())) {
      for (int first = 0; first < 2; first++) {
        List<Expr> sides = List.of(call.operands().get(first), call.operands().get(1 - first));
        if (isWithin(sides.get(0), left) && isWithin(sides.get(1), right)) {
          return new Expr.Call(call.operation(), sides, call.type());
        }
      }
    }
    return null;
  }

  private static boolean isWithin(Expr expr, BitSet columns) {
    return expr.leaves(Ref.class).allMatch(ref -> columns.get(ref.index()));
  }
}
