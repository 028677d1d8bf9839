package dev.beamlab.library.sql.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.sql.functions.Aggregator;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.SortKey;
import dev.beamlab.library.sql.values.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SorterTest {
  private static final Expr.Ref NUMBER = new Expr.Ref(0, "n", Type.BIGINT);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void sortsWhatDoesNotFitInMemoryAndReadsItInAnyOrder(boolean distinct) {
    List<Long> numbers = new Random(1).longs(20_000, 0, 15_000).boxed().toList();
    List<Long> expected = (distinct ? Set.copyOf(numbers) : numbers).stream().sorted().toList();
    try (RowFile file = new RowFile(Rows.coder(List.of(NUMBER)))) {
      Sorter sorter = new Sorter(List.of(SortKey.ascending(NUMBER)), distinct, file, 100_000);
      numbers.forEach(number -> sorter.add(new Tuple(new Object[] {number})));
      List<Tuple> sorted = sorter.sorted();
      assertThat(sorted).isNotInstanceOf(ArrayList.class);
      assertThat(sorted.stream().map(row -> row.get(0))).containsExactlyElementsOf(expected);
      new Random(2)
          .ints(500, 0, expected.size())
          .forEach(i -> assertThat(sorted.get(i).get(0)).isEqualTo(expected.get(i)));
    }
  }

  @Test
  void aFrameOfAnySizeGivesTheSumOfItsRows() {
    List<Tuple> rows =
        LongStream.range(0, 40_000).mapToObj(n -> new Tuple(new Object[] {n})).toList();
    FrameAggregate sum =
        new FrameAggregate(Aggregator.of("SUM", NUMBER), rows, Rows.coder(List.of(NUMBER)));
    Random random = new Random(3);
    for (int i = 0; i < 500; i++) {
      int start = i % 9 == 0 ? 0 : random.nextInt(rows.size());
      int end = start + 1 + random.nextInt(rows.size() - start);
      assertThat(sum.of(new int[] {start, end})).isEqualTo(LongStream.range(start, end).sum());
    }
  }
}
