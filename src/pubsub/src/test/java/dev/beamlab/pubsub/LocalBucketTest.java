package dev.beamlab.pubsub;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalBucketTest {
  @Test
  void reportsAFileOnceItStopsChangingAndWhenItGoes(@TempDir Path dir) throws IOException {
    Files.writeString(dir.resolve("old"), "there already");
    List<String> events = new ArrayList<>();
    LocalBucket bucket =
        new LocalBucket(dir, is -> events.add(is.get("eventType") + " " + is.get("objectId")));
    Path file = Files.createDirectory(dir.resolve("in")).resolve("new");
    Files.writeString(file, "ha");
    bucket.run();
    Files.writeString(file, "half and whole");
    bucket.run();
    assertThat(events).isEmpty();
    bucket.run();
    bucket.run();
    Files.delete(file);
    bucket.run();
    assertThat(events).containsExactly("OBJECT_FINALIZE in/new", "OBJECT_DELETE in/new");
  }
}
