package dev.beamlab.library.sql.steps;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import dev.beamlab.library.sql.functions.Aggregator;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.functions.Logic;
import dev.beamlab.library.sql.functions.Tally;
import dev.beamlab.library.sql.plan.Relation;
import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.ValueException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY. It is a Combine, unless an aggregate needs a whole group: then it is a GroupByKey, and
 * each group is sorted, on disk if need be.
 */
final class Aggregation {
  private final String name;
  private final Relation.Aggregate aggregate;

  Aggregation(String name, Relation.Aggregate aggregate) {
    this.name = name;
    this.aggregate = aggregate;
  }

  /**
   * @param tables in each window of these, a total is needed even if it is of no rows
   */
  Rows apply(Rows given, List<PCollection<?>> tables) {
    Rows input = Timing.settled(given, name);
    List<Expr> keys = new ArrayList<>(aggregate.keys());
    int timeKey =
        IntStream.range(0, keys.size())
            .filter(i -> TimeWindows.isKey(keys.get(i)))
            .findFirst()
            .orElse(-1);
    boolean wasPlain = Timing.isPlain(input.elements());
    if (timeKey >= 0) {
      Expr.Call call = (Expr.Call) keys.get(timeKey);
      input = TimeWindows.apply(name, call, input);
      keys.set(timeKey, Logic.IS_NULL.of(call.operands().get(0)));
    }
    Timing timing =
        Timing.afterGrouping(input, keys.isEmpty() ? "An aggregate" : "GROUP BY or DISTINCT");
    List<Keys> groupings = new ArrayList<>();
    for (BitSet set : aggregate.sets()) {
      List<Expr> values = new ArrayList<>();
      for (Expr key : keys) {
        values.add(set.get(values.size()) ? input.place(key) : new Expr.Constant(null, key.type()));
      }
      values.add(Expr.Constant.of(groupings.size()));
      groupings.add(new Keys(values));
    }
    TupleCoder values = Rows.coder(input.columns());
    KvCoder<Tuple, Tuple> coder = KvCoder.of(groupings.get(0).coder, NullableCoder.of(values));
    PCollection<KV<Tuple, Tuple>> keyed =
        input.map(name + " keys", coder, new Keys.Each(groupings));
    if (aggregate.hasTotal()) {
      keyed = withEmptyTotals(keyed, groupings, tables);
    }
    List<Aggregator> calls = new ArrayList<>(aggregate.calls());
    // A key has lost the zeros at the end of a decimal, which its text would show.
    List<Integer> decimals =
        IntStream.range(0, keys.size())
            .filter(i -> keys.get(i).type().kind() == Kind.DECIMAL)
            .boxed()
            .toList();
    decimals.forEach(key -> calls.add(Aggregator.of("MIN", keys.get(key))));
    UnaryOperator<Expr> placed = input::place;
    List<Aggregator> all = calls.stream().map(call -> call.map(placed)).toList();
    Output output = new Output(aggregate.columns(), keys.size(), all, timeKey, decimals);
    PCollection<Tuple> groups =
        all.stream().allMatch(Aggregator::folds)
            ? keyed
                .apply(name, Combine.perKey(new Tallies(all)))
                .apply(name + " results", ParDo.of(new OfTallies(output)))
            : keyed
                .apply(name, GroupByKey.create())
                .apply(name + " results", ParDo.of(new OfRows(output, values)));
    return Rows.of(
        groups, aggregate.columns(), timeKey >= 0 && wasPlain ? Timing.ONE_TABLE : timing);
  }

  /** Adds a null, which counts as no row, under the key of each grand total. */
  private PCollection<KV<Tuple, Tuple>> withEmptyTotals(
      PCollection<KV<Tuple, Tuple>> keyed, List<Keys> groupings, List<PCollection<?>> tables) {
    List<Integer> totals =
        IntStream.range(0, groupings.size())
            .filter(set -> aggregate.sets().get(set).isEmpty())
            .boxed()
            .toList();
    List<PCollection<?>> sources =
        Timing.isPlain(keyed)
            ? List.of(keyed.getPipeline().apply(name + " start", Impulse.create()))
            : tables.stream()
                .filter(table -> !Timing.isPlain(table) && Timing.alike(table, keyed))
                .toList();
    PCollectionList<KV<Tuple, Tuple>> all = PCollectionList.of(keyed);
    for (PCollection<?> source : sources) {
      all =
          all.and(
              source
                  .apply(
                      name + " total " + all.size(),
                      ParDo.of(new Totals(totals.stream().map(groupings::get).toList())))
                  .setCoder(keyed.getCoder()));
    }
    return all.apply(name + " input", Flatten.pCollections());
  }

  private static final class Totals extends DoFn<Object, KV<Tuple, Tuple>> {
    private final List<Keys> totals;

    Totals(List<Keys> totals) {
      this.totals = totals;
    }

    @ProcessElement
    public void process(OutputReceiver<KV<Tuple, Tuple>> out) {
      totals.forEach(total -> out.output(KV.of(total.of(new Object[0]), null)));
    }
  }

  /** Lays out a group's row. */
  private record Output(
      List<Ref> columns, int keys, List<Aggregator> calls, int timeKey, List<Integer> decimals)
      implements Serializable {
    Tuple of(Tuple key, BoundedWindow window, IntFunction<@Nullable Object> results) {
      @Nullable Object[] row = Arrays.copyOf(key.values(), columns.size());
      row[row.length - 1] = key.get(keys);
      if (timeKey >= 0) {
        row[timeKey] = Boolean.TRUE.equals(row[timeKey]) ? null : TimeWindows.start(window);
      }
      int asked = calls.size() - decimals.size();
      try {
        for (int i = 0; i < calls.size(); i++) {
          int column = i < asked ? keys + i : decimals.get(i - asked);
          row[column] = i < asked || row[column] != null ? results.apply(i) : null;
        }
      } catch (ValueException e) {
        throw Rows.blame(e, "group", columns.subList(0, keys), row);
      }
      return new Tuple(row);
    }
  }

  private static final class OfTallies extends DoFn<KV<Tuple, Tally[]>, Tuple> {
    private final Output output;

    OfTallies(Output output) {
      this.output = output;
    }

    @ProcessElement
    public void process(
        @Element KV<Tuple, Tally[]> group, BoundedWindow window, OutputReceiver<Tuple> out) {
      out.output(
          output.of(group.getKey(), window, i -> output.calls.get(i).result(group.getValue()[i])));
    }
  }

  private static final class OfRows extends DoFn<KV<Tuple, Iterable<Tuple>>, Tuple> {
    private final Output output;
    private final TupleCoder coder;

    OfRows(Output output, TupleCoder coder) {
      this.output = output;
      this.coder = coder;
    }

    /** Some runners let a group be read only once. */
    @ProcessElement
    public void process(
        @Element KV<Tuple, Iterable<Tuple>> group,
        BoundedWindow window,
        OutputReceiver<Tuple> out) {
      List<Aggregator> calls = output.calls;
      try (RowFile file = new RowFile(coder)) {
        List<WholeGroup> seen =
            calls.stream()
                .map(call -> new WholeGroup(call, file, Sorter.MEMORY / calls.size()))
                .toList();
        for (Tuple row : group.getValue()) {
          for (int i = 0; row != null && i < calls.size(); i++) {
            seen.get(i).add(row);
          }
        }
        out.output(output.of(group.getKey(), window, i -> seen.get(i).result()));
      }
    }
  }
}
