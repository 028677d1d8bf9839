package dev.beamlab.library.joins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.library.records.Tuple;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.DoFn.OutputReceiver;
import org.apache.beam.sdk.values.OutputBuilder;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchTest {
  /** Numbered rows that exist only while they are read, like a runner's large group. */
  private static final class Rows implements Iterable<Tuple> {
    final int size;
    int read;

    Rows(int size) {
      this.size = size;
    }

    @Override
    public Iterator<Tuple> iterator() {
      return IntStream.range(0, size)
          .peek(n -> read++)
          .mapToObj(n -> new Tuple(new Object[] {n}))
          .iterator();
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 50000", "50000, 3", "2, 10000", "2, 9999"})
  void aHotKeysLargerSideIsStreamed(int leftSize, int rightSize) {
    Column number = new Column("n", FieldType.INT32, new int[] {0});
    Schema schema = Schema.builder().addInt32Field("l").addInt32Field("r").build();
    List<Output> outputs =
        List.of(
            new Output("l", FieldType.INT32, number, null),
            new Output("r", FieldType.INT32, null, number));
    Rows left = new Rows(leftSize);
    Rows right = new Rows(rightSize);
    BitSet pairs = new BitSet();

    Match.pairs(Kind.INNER, new Assembler<>(outputs, RowCoder.of(schema)))
        .emit(
            left,
            right,
            new OutputReceiver<>() {
              @Override
              public void output(Row row) {
                if (pairs.isEmpty()) {
                  assertThat(left.read + right.read).isLessThan(Match.BLOCK + 10);
                }
                int pair = row.getInt32(0) * rightSize + row.getInt32(1);
                assertThat(pairs.get(pair)).isFalse();
                pairs.set(pair);
              }

              @Override
              public OutputBuilder<Row> builder(Row row) {
                throw new UnsupportedOperationException();
              }
            });

    assertThat(pairs.cardinality()).isEqualTo(leftSize * rightSize);
    assertThat(left.read + right.read).isLessThanOrEqualTo(leftSize + rightSize + Match.BLOCK);
  }
}
