package dev.beamlab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** TPC-H's queries give DuckDB's answers. */
@Tag("slow")
class TpchTest {
  @TempDir static Path directory;
  private static Tpch tpch;

  @BeforeAll
  static void generate() throws IOException {
    tpch = Tpch.generate(directory, 0.01);
  }

  static IntStream all() {
    return IntStream.rangeClosed(1, Tpch.QUERIES);
  }

  @ParameterizedTest
  @MethodSource("all")
  void onFusedRunner(int query) throws Exception {
    assertThat(tpch.on(Runner.FUSED, query)).isNotEmpty().isEqualTo(tpch.onDuckDb(query));
  }

  /** These may part a sort from the step after it, so order does not count. */
  @ParameterizedTest
  @CsvSource({"TUNED_DIRECT, 3", "DIRECT, 16", "DIRECT, 22", "FLINK, 2", "FLINK, 16", "FLINK, 21"})
  void onOtherRunners(Runner runner, int query) throws Exception {
    assertThat(tpch.on(runner, query))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(tpch.onDuckDb(query));
  }
}
