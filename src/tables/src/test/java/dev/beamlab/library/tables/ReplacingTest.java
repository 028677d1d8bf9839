package dev.beamlab.library.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.library.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.values.KV;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What a write does to the files that are there already. */
class ReplacingTest {
  @TempDir Path dir;
  private final Pipeline p = Pipeline.create();

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aReplacedFileKeepsItsPermissions() throws IOException {
    List<Path> files = List.of(dir.resolve("t.csv"), dir.resolve("t-00000-of-00001.avro"));
    for (Path file : files) {
      Files.setPosixFilePermissions(
          Files.writeString(file, "old"), PosixFilePermissions.fromString("r--------"));
    }
    var rows = p.apply(Create.of(KV.of("owl", 1)));
    rows.apply(Tables.write(dir + "/t.csv"));
    rows.apply(Tables.<KV<String, Integer>>write(dir + "/t.avro").withShards(1));
    p.run();
    for (Path file : files) {
      assertThat(Reads.values(Tables.read(file.toString())).toString()).isEqualTo("[[owl, 1]]");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("r--------");
    }
  }

  @Test
  void aWriteDoesNotReplaceItsOwnInput() {
    String file = Reads.file(dir, "t.csv", "k,v\na,1\n");
    p.apply(Tables.readCsv(dir + "/*.csv").withFailures())
        .output()
        .apply(Tables.write(dir + "/../" + dir.getFileName() + "/t.csv"));
    assertThatThrownBy(p::run).hasMessageContainingAll(file, "Write to another path");
    String shard = Reads.file(dir, "part-00000-of-00001.csv", "k\na\n");
    Pipeline other = Pipeline.create();
    other.apply(TextIO.read().from(shard)).apply(Tables.writeCsv(dir + "/"));
    assertThatThrownBy(other::run).hasMessageContaining(shard);
    assertThat(Path.of(file)).hasContent("k,v\na,1\n");
  }

  @Test
  void shardsOfTwoWritesAreNotOneTable() throws IOException {
    Reads.file(dir, "a-00000-of-00001.csv", "n\n1\n");
    Reads.file(dir, "b-00000-of-00002.csv", "n\n2\n");
    Reads.file(dir, "b-00001-of-00002.csv", "n\n3\n");
    assertThat(Reads.all(Tables.read(dir + "/*.csv"))).hasSize(3);
    p.apply(Tables.read(dir + "/*.csv"));
    Reads.file(dir, "b-00000-of-00001.csv", "n\n2\n3\n");
    assertThatThrownBy(() -> Tables.read(dir + "/*.csv").plan())
        .hasMessageContainingAll("two different writes", "*-of-00001.csv");
    assertThatThrownBy(p::run).hasStackTraceContaining("two different writes");
  }
}
