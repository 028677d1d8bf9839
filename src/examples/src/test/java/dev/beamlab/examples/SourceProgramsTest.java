package dev.beamlab.examples;

import static dev.beamlab.examples.Programs.outputOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.pubsub.LocalPubsub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceProgramsTest {
  @TempDir Path dir;
  private Path birds;
  private Path bats;

  @BeforeEach
  void writeFiles() throws IOException {
    birds = Files.writeString(dir.resolve("birds.csv"), "name\n owl\nwren\n");
    bats = Files.writeString(dir.resolve("bats.csv"), "span\n30\n");
  }

  @Test
  void theFileProgramsKeepTheirFilesApart() throws Exception {
    assertThat(outputOf(ManyFiles.class, "--inputs=" + dir + "/*.csv," + bats))
        .containsExactlyInAnyOrder("KV{" + birds + ", 3}", "KV{" + bats + ", 2}");
    assertThat(outputOf(SeparateFiles.class, "--inputs=" + birds + "," + bats))
        .containsExactlyInAnyOrder(birds + ": 3", bats + ": 2");
    assertThat(outputOf(PerFile.class, "--pattern=" + dir + "/*.csv"))
        .containsExactlyInAnyOrder(
            "birds.csv: Row[name=owl]", "birds.csv: Row[name=wren]", "bats.csv: Row[span=30]");
  }

  @Test
  void messagesArePrintedByTheirSubscription() throws Exception {
    try (LocalPubsub pubsub = LocalPubsub.start()) {
      String inputs =
          "--inputs=" + pubsub.subscription("birds") + "," + pubsub.subscription("bats");
      pubsub.publish("birds", "owl");
      pubsub.publish("bats", "noctule");
      assertThat(outputOf(SeparateTopics.class, inputs, "--seconds=6"))
          .containsExactlyInAnyOrder("birds: owl", "bats: noctule");
    }
  }

  @Test
  void aFileGoesDownTheChain() throws Exception {
    Files.move(birds, Files.createDirectory(dir.resolve("a")).resolve("birds.csv"));
    outputOf(BucketChain.class, String.format("--buckets=%s/a,%1$s/b,%1$s/c", dir), "--seconds=8");
    assertThat(dir.resolve("c/birds.csv")).hasContent("NAME\nOWL\nWREN\n");
  }
}
