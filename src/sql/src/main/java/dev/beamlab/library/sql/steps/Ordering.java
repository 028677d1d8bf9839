package dev.beamlab.library.sql.steps;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.functions.SortKey;
import dev.beamlab.library.sql.functions.WindowCall;
import dev.beamlab.library.sql.plan.Relation;
import dev.beamlab.library.sql.values.ValueException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.beam.sdk.coders.IterableCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sample;
import org.apache.beam.sdk.transforms.Top;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** ORDER BY, LIMIT and OVER. One worker sorts each window or partition, on disk if need be. */
final class Ordering {
  /** Up to so many rows, each worker keeps only its best. */
  private static final int FEW = 10_000;

  private Ordering() {}

  static Rows sort(String name, Relation.Sort sort, Rows given) {
    Rows input = Timing.settled(given, name);
    Timing.requireWhole(input, sort.order().isEmpty() ? "LIMIT" : "ORDER BY");
    List<SortKey> order = total(sort.order(), input);
    PCollection<Tuple> rows;
    if (sort.to() <= FEW) {
      int count = (int) sort.to();
      PCollection<Tuple> all = input.tuples(name + " rows");
      List<SortKey> reversed =
          order.stream()
              .map(key -> new SortKey(key.value(), !key.descending(), !key.nullsFirst()))
              .toList();
      PCollection<? extends Iterable<Tuple>> first =
          order.isEmpty()
              ? all.apply(
                      name, Combine.globally(Sample.<Tuple>anyCombineFn(count)).withoutDefaults())
                  .setCoder(IterableCoder.of(all.getCoder()))
              : all.apply(name, Top.of(count, new SortKey.Order(reversed)).withoutDefaults())
                  .setCoder(ListCoder.of(all.getCoder()));
      rows = first.apply(name + " results", ParDo.of(new Skip(sort.from())));
    } else {
      rows = grouped(name, input, List.of(), order, new Slice(sort.from(), sort.to()));
    }
    return Rows.of(rows, input.columns(), Timing.AS_GIVEN);
  }

  static Rows over(String name, Relation.Over over, Rows given) {
    Rows input = Timing.settled(given, name);
    Timing.requireWhole(input, "OVER");
    List<Ref> columns =
        Relation.concat(
            input.columns(), over.columns().subList(over.input().width(), over.width()));
    Relation.Over placed = (Relation.Over) over.map(same -> same, input::place);
    Extend extend = new Extend(placed.order(), placed.calls(), input.columns());
    return Rows.of(
        grouped(name, input, placed.partition(), total(over.order(), input), extend),
        columns,
        Timing.AS_GIVEN);
  }

  /** Ties go by the other columns, so that every run gives the same answer. */
  private static List<SortKey> total(List<SortKey> order, Rows rows) {
    Stream<SortKey> rest =
        rows.columns().stream()
            .filter(c -> !order.isEmpty() && c.type().isComparable())
            .map(SortKey::ascending);
    return Stream.concat(order.stream(), rest).map(key -> key.map(rows::place)).toList();
  }

  private static PCollection<Tuple> grouped(
      String name, Rows input, List<Expr> partition, List<SortKey> order, Use use) {
    Keys keys = new Keys(partition);
    TupleCoder coder = Rows.coder(input.columns());
    return input
        .map(name + " keys", KvCoder.of(keys.coder, coder), new Keys.Each(List.of(keys)))
        .apply(name, GroupByKey.create())
        .apply(name + " results", ParDo.of(new InOrder(order, coder, use)));
  }

  /** What is done with the sorted rows of a group. */
  private interface Use extends Serializable {
    void emit(List<Tuple> rows, TupleCoder coder, Consumer<Tuple> out);
  }

  private record Slice(long from, long to) implements Use {
    @Override
    public void emit(List<Tuple> rows, TupleCoder coder, Consumer<Tuple> out) {
      for (long i = from; i < Math.min(to, rows.size()); i++) {
        out.accept(rows.get((int) i));
      }
    }
  }

  private record Extend(List<SortKey> order, List<WindowCall> calls, List<Ref> columns)
      implements Use {
    @Override
    public void emit(List<Tuple> rows, TupleCoder coder, Consumer<Tuple> out) {
      Partition partition = new Partition(rows, order);
      List<WindowColumn> added =
          calls.stream().map(call -> new WindowColumn(call, partition, coder)).toList();
      while (partition.advance()) {
        @Nullable Object[] row = Arrays.copyOf(partition.current(), columns.size() + added.size());
        try {
          for (int i = 0; i < added.size(); i++) {
            row[columns.size() + i] = added.get(i).value();
          }
        } catch (ValueException e) {
          throw Rows.blame(e, "row", columns, row);
        }
        out.accept(new Tuple(row));
      }
    }
  }

  private static final class InOrder extends DoFn<KV<Tuple, Iterable<Tuple>>, Tuple> {
    private final List<SortKey> order;
    private final TupleCoder coder;
    private final Use use;

    InOrder(List<SortKey> order, TupleCoder coder, Use use) {
      this.order = order;
      this.coder = coder;
      this.use = use;
    }

    @ProcessElement
    public void process(@Element KV<Tuple, Iterable<Tuple>> group, OutputReceiver<Tuple> out) {
      try (RowFile file = new RowFile(coder)) {
        Sorter sorter = new Sorter(order, false, file, Sorter.MEMORY);
        group.getValue().forEach(sorter::add);
        use.emit(sorter.sorted(), coder, out::output);
      }
    }
  }

  private static final class Skip extends DoFn<Iterable<Tuple>, Tuple> {
    private final long count;

    Skip(long count) {
      this.count = count;
    }

    @ProcessElement
    public void process(@Element Iterable<Tuple> rows, OutputReceiver<Tuple> out) {
      StreamSupport.stream(rows.spliterator(), false).skip(count).forEachOrdered(out::output);
    }
  }
}
