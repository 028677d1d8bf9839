package dev.beamlab.engine.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.junit.jupiter.api.Test;

class SortedStoreTest {
  private static byte[] key(int number) {
    return ByteBuffer.allocate(5).put((byte) 1).putInt(number).array();
  }

  private static String text(Chunk value) throws IOException {
    return value == null ? null : StringUtf8Coder.of().decode(value.reader());
  }

  private static Map<Integer, String> contents(Iterable<SortedStore.Entry> entries)
      throws IOException {
    Map<Integer, String> contents = new LinkedHashMap<>();
    for (SortedStore.Entry entry : entries) {
      assertThat(contents.put(ByteBuffer.wrap(entry.key()).getInt(1), text(entry.value())))
          .isNull();
    }
    return contents;
  }

  @Test
  void actsAsASortedMapWhoseRangesAreSnapshots() throws IOException {
    Scratch scratch = new Scratch(1, 1);
    SortedStore store = new SortedStore(scratch);
    NavigableMap<Integer, String> model = new TreeMap<>();
    Random random = new Random(1);
    Iterable<SortedStore.Entry> range = List.of();
    Map<Integer, String> expected = Map.of();
    for (int i = 0; i < 40_000; i++) {
      int number = random.nextInt(3000);
      if (random.nextInt(3) == 0) {
        store.remove(key(number));
        model.remove(number);
      } else {
        model.put(number, i + "x".repeat(random.nextInt(200) == 0 ? 20_000 : 20));
        store.put(
            key(number), Chunk.of(new ByteSink().encode(StringUtf8Coder.of(), model.get(number))));
      }
      int asked = random.nextInt(3000);
      assertThat(text(store.get(key(asked)))).isEqualTo(model.get(asked));
      if (i % 1000 == 0) {
        assertThat(contents(range)).containsExactlyEntriesOf(expected);
        range = store.range(key(asked), key(asked + number));
        expected = new TreeMap<>(model.subMap(asked, asked + number));
      }
    }
    store.compact();
    assertThat(contents(store.startingWith(new byte[] {1}))).containsExactlyEntriesOf(model);
    assertThat(contents(store.startingWith(new byte[] {1, 0, 0, 1, -1})))
        .isEqualTo(model.subMap(511, 512));
    scratch.close();
  }
}
