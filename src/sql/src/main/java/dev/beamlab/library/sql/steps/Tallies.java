package dev.beamlab.library.sql.steps;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import dev.beamlab.library.sql.functions.Aggregator;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Tally;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.jspecify.annotations.Nullable;

/** Folds rows into a tally for each aggregate. A null is no row. */
final class Tallies extends CombineFn<Tuple, Tally[], Tally[]> {
  private final Aggregator[] calls;

  Tallies(List<Aggregator> calls) {
    this.calls = calls.toArray(Aggregator[]::new);
  }

  @Override
  public Tally[] createAccumulator() {
    Tally[] tallies = new Tally[calls.length];
    Arrays.setAll(tallies, i -> new Tally());
    return tallies;
  }

  @Override
  public Tally[] addInput(Tally[] tallies, @Nullable Tuple row) {
    for (int i = 0; row != null && i < calls.length; i++) {
      calls[i].add(tallies[i], row.values());
    }
    return tallies;
  }

  @Override
  public Tally[] mergeAccumulators(Iterable<Tally[]> parts) {
    Tally[] merged = createAccumulator();
    for (Tally[] part : parts) {
      for (int i = 0; i < calls.length; i++) {
        calls[i].function().merge(merged[i], part[i]);
      }
    }
    return merged;
  }

  /** A copy, since with accumulating panes the tallies go on. */
  @Override
  public Tally[] extractOutput(Tally[] tallies) {
    return mergeAccumulators(List.<Tally[]>of(tallies));
  }

  @Override
  public Coder<Tally[]> getAccumulatorCoder(CoderRegistry registry, Coder<Tuple> input) {
    return new TalliesCoder(
        Stream.of(calls)
            .map(
                call ->
                    Rows.coder(
                        List.of(new Expr.Constant(null, call.function().keeps(call.type())))))
            .toList());
  }

  @Override
  public Coder<Tally[]> getDefaultOutputCoder(CoderRegistry registry, Coder<Tuple> input) {
    return getAccumulatorCoder(registry, input);
  }

  private static final class TalliesCoder extends CustomCoder<Tally[]> {
    private final List<TupleCoder> values;

    TalliesCoder(List<TupleCoder> values) {
      this.values = values;
    }

    @Override
    public void encode(Tally[] tallies, OutputStream out) throws IOException {
      for (int i = 0; i < tallies.length; i++) {
        tallies[i].encode(values.get(i), out);
      }
    }

    @Override
    public Tally[] decode(InputStream in) throws IOException {
      Tally[] tallies = new Tally[values.size()];
      for (int i = 0; i < tallies.length; i++) {
        tallies[i] = Tally.decode(values.get(i), in);
      }
      return tallies;
    }
  }
}
