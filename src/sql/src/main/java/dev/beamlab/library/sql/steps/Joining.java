package dev.beamlab.library.sql.steps;

import static dev.beamlab.library.joins.Kind.LEFT;
import static dev.beamlab.library.joins.Kind.RIGHT;

import dev.beamlab.library.joins.JoinSpec;
import dev.beamlab.library.joins.JoinSteps;
import dev.beamlab.library.joins.Kind;
import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.functions.ArrayFunction;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.functions.Logic;
import dev.beamlab.library.sql.plan.JoinOrder;
import dev.beamlab.library.sql.plan.Relation;
import dev.beamlab.library.sql.values.ValueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.jspecify.annotations.Nullable;

/**
 * A join, by the steps of {@code Joins}. Terms that equate the sides are its keys, and the rest are
 * tested on each pair. With no such term every pair is tested.
 */
final class Joining {
  private final String name;
  private final Relation.Join join;
  private final List<Ref> wanted;
  private final int split;
  private final List<Expr> leftKeys = new ArrayList<>();
  private final List<Expr> rightKeys = new ArrayList<>();
  private final List<Expr> others = new ArrayList<>();

  Joining(String name, Relation.Join join, List<Ref> wanted) {
    this.name = name;
    this.join = join;
    this.wanted = wanted;
    split = join.left().width();
    BitSet left = new BitSet();
    BitSet right = new BitSet();
    left.set(0, split);
    right.set(split, split + join.right().width());
    for (Expr term : join.condition().terms(Logic.AND)) {
      Expr.Call key = JoinOrder.key(term, left, right);
      if (key == null
          || key.operands().stream().map(side -> side.type().held()).distinct().count() > 1) {
        others.add(term);
        continue;
      }
      // An array of a null is not null, so it matches its like.
      UnaryOperator<Expr> form =
          side -> key.operation() == Logic.SAME ? ArrayFunction.holding(side) : side;
      leftKeys.add(form.apply(key.operands().get(0)));
      rightKeys.add(form.apply(key.operands().get(1)));
    }
  }

  Rows apply(Rows givenLeft, Rows givenRight) {
    Rows left = Timing.settled(givenLeft, name + " left");
    Rows settled = Timing.settled(givenRight, name + " right");
    Rows right =
        settled.select(
            settled.columns(),
            settled.columns().stream().map(c -> c.at(c.index() + split)).toList());
    boolean plainLeft = Timing.isPlain(left.elements());
    boolean plainRight = Timing.isPlain(right.elements());
    Kind kind = join.kind();
    if (plainRight
        && !kind.keepsRight
        && (!plainLeft || (leftKeys.isEmpty() && join.right().isSingle()))) {
      return apply(kind, JoinSpec.Route.BROADCAST, left, leftKeys, right, rightKeys);
    } else if (plainLeft && !plainRight && kind.givesPairs && !kind.keepsLeft) {
      return apply(
          kind == RIGHT ? LEFT : kind, JoinSpec.Route.BROADCAST, right, rightKeys, left, leftKeys);
    } else if (plainLeft != plainRight) {
      throw new QueryException(
          "A table's row cannot be known to have no match in a stream or in other windows.",
          "Use an inner join, or select from the stream and look the table up.");
    } else if (!plainLeft) {
      checkWindows(left, right);
    }
    return apply(kind, JoinSpec.Route.SHUFFLE, left, leftKeys, right, rightKeys);
  }

  private void checkWindows(Rows left, Rows right) {
    for (Rows side : List.of(left, right)) {
      Timing.requireWhole(side, "A join or a subquery");
      WindowingStrategy<?, ?> windowing = side.elements().getWindowingStrategy();
      if (!windowing.getWindowFn().isNonMerging()
          && (windowing.isAlreadyMerged() || leftKeys.isEmpty())) {
        throw new QueryException(
            "Each key has sessions of its own, so this join or subquery would miss rows.",
            "Join on the key before grouping, or use fixed windows.");
      }
    }
    if (!Timing.alike(left.elements(), right.elements())) {
      throw new QueryException(
          "The sides of a join have different windows or triggers.",
          "Apply the same Window.into to both.");
    }
  }

  private Rows apply(
      Kind kind,
      JoinSpec.Route route,
      Rows first,
      List<Expr> firstKeys,
      Rows second,
      List<Expr> secondKeys) {
    Expr rest = Logic.AND.of(others);
    BitSet needed = rest.columns();
    wanted.forEach(column -> needed.set(column.index()));
    List<Ref> ofFirst = first.only(needed).columns();
    List<Ref> ofSecond = second.only(needed).columns();
    List<Ref> both = Relation.concat(ofFirst, ofSecond);
    Pairs pairs = new Pairs(both, ofFirst.size(), Rows.place(rest, both));
    List<String> keys = names("key", Math.max(1, firstKeys.size()));
    PCollection<Row> probes = side(" left", first, firstKeys, ofFirst);
    PCollection<Row> others = side(" right", second, secondKeys, ofSecond);
    PCollection<Tuple> joined =
        PCollectionList.of(probes)
            .and(others)
            .apply(
                name,
                PTransform.compose(
                    (PCollectionList<Row> sides) ->
                        new JoinSteps<>(
                                new JoinSpec(kind, keys, keys, route), sides.get(0), sides.get(1))
                            .matching(
                                names("value", ofFirst.size()),
                                names("value", ofSecond.size()),
                                rest.equals(Expr.Constant.TRUE) ? null : pairs,
                                pairs)
                            .setCoder(Rows.coder(both))));
    // What only the condition needed is dropped, since a semi join has no such columns.
    return Rows.of(joined, both, first.timing()).select(wanted, wanted);
  }

  private PCollection<Row> side(String label, Rows rows, List<Expr> given, List<Ref> carried) {
    List<Expr> keys = given.isEmpty() ? List.of(Expr.Constant.TRUE) : given;
    List<Expr> values = Relation.concat(keys, carried);
    List<Ref> columns =
        Relation.named(
            values, Relation.concat(names("key", keys.size()), names("value", carried.size())));
    Schema schema =
        columns.stream()
            .map(c -> Schema.Field.of(c.name(), c.type().held()))
            .collect(Schema.toSchema());
    return rows.select(values, columns).map(name + label, RowCoder.of(schema), new AsRow(schema));
  }

  private static List<String> names(String prefix, int count) {
    return IntStream.rangeClosed(1, count).mapToObj(i -> prefix + i).toList();
  }

  private record AsRow(Schema schema) implements Rows.Emitter<Row> {
    @Override
    public void emit(@Nullable Object[] row, DoFn.OutputReceiver<Row> out) {
      out.output(Row.withSchema(schema).attachValues(Arrays.asList(row)));
    }
  }

  private record Pairs(List<Ref> columns, int split, Expr condition)
      implements JoinSteps.Result<Tuple>, JoinSteps.Condition {
    @Override
    public Tuple of(@Nullable Tuple left, @Nullable Tuple right) {
      @Nullable Object[] values = new Object[columns.size()];
      if (left != null) {
        System.arraycopy(left.values(), 0, values, 0, split);
      }
      if (right != null) {
        System.arraycopy(right.values(), 0, values, split, values.length - split);
      }
      return new Tuple(values);
    }

    @Override
    public boolean holds(Tuple left, Tuple right) {
      @Nullable Object[] row = of(left, right).values();
      try {
        return Boolean.TRUE.equals(condition.eval(row));
      } catch (ValueException e) {
        throw Rows.blame(e, "row", columns, row);
      }
    }
  }
}
