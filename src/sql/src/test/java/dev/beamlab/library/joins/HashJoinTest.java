package dev.beamlab.library.joins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.library.records.ByteWriter;
import dev.beamlab.library.records.TupleCoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class HashJoinTest {
  private static final int NULL = 0;
  private static final TupleCoder NUMBER = new TupleCoder(List.of(Field.of("n", FieldType.INT32)));

  /** Rows with these keys, three to a block, each carrying its position. */
  private static List<byte[]> blocks(List<Integer> keys) throws IOException {
    List<byte[]> blocks = new ArrayList<>();
    ByteArrayOutputStream block = new ByteArrayOutputStream();
    ByteWriter row = new ByteWriter();
    for (int i = 0; i < keys.size(); i++) {
      row.cutTo(0);
      int key = row.startBytes();
      if (keys.get(i) != NULL) {
        NUMBER.writeField(0, keys.get(i), row);
      }
      row.endBytes(key);
      int payload = row.startBytes();
      NUMBER.writeField(0, i, row);
      row.endBytes(payload);
      block.write(row.toByteArray());
      if (i % 3 == 2 || i == keys.size() - 1) {
        blocks.add(block.toByteArray());
        block.reset();
      }
    }
    return blocks;
  }

  private static HashJoin<String> join(Kind kind, long heldBytes) {
    return new HashJoin<>(
        kind, NUMBER, NUMBER, null, (left, right) -> left + " " + right, heldBytes);
  }

  private static List<String> byNestedLoops(Kind kind, List<Integer> left, List<Integer> right) {
    List<String> rows = new ArrayList<>();
    for (int l = 0; l < left.size(); l++) {
      boolean matched = left.get(l) != NULL && right.contains(left.get(l));
      for (int r = 0; matched && kind.givesPairs && r < right.size(); r++) {
        if (left.get(l).equals(right.get(r))) {
          rows.add("[" + l + "] [" + r + "]");
        }
      }
      if (matched ? kind == Kind.SEMI : kind.keepsLeft) {
        rows.add("[" + l + "] null");
      }
    }
    for (int r = 0; kind.keepsRight && r < right.size(); r++) {
      if (right.get(r) == NULL || !left.contains(right.get(r))) {
        rows.add("null [" + r + "]");
      }
    }
    return rows;
  }

  @ParameterizedTest
  @EnumSource
  void theAnswerIsTheSameHoweverLittleFitsInMemory(Kind kind) throws IOException {
    Random random = new Random(1);
    for (int trial = 0; trial < 300; trial++) {
      List<Integer> left = random.ints(random.nextInt(20), 0, 9).boxed().toList();
      List<Integer> right = random.ints(random.nextInt(20), 0, 9).boxed().toList();
      List<String> rows = new ArrayList<>();
      join(kind, 1 + random.nextInt(100)).join(blocks(left), blocks(right), rows::add);
      assertThat(rows).containsExactlyInAnyOrderElementsOf(byNestedLoops(kind, left, right));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHotKeysLargerSideIsStreamed(boolean leftIsLarger) throws IOException {
    List<byte[]> small = blocks(List.of(1, 1));
    List<byte[]> many = blocks(Collections.nCopies(30_000, 1));
    AtomicInteger read = new AtomicInteger();
    Iterable<byte[]> large = () -> many.stream().peek(block -> read.incrementAndGet()).iterator();
    List<Integer> readAtEachOutput = new ArrayList<>();

    join(Kind.OUTER, 1000)
        .join(
            leftIsLarger ? large : small,
            leftIsLarger ? small : large,
            row -> readAtEachOutput.add(read.get()));

    assertThat(readAtEachOutput).hasSize(60_000);
    assertThat(readAtEachOutput.get(0)).isLessThan(100);
    assertThat(read.get()).isLessThan(many.size() + 100);
  }
}
