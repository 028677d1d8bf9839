package dev.beamlab.library.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.cloudstandin.LocalCloud;
import dev.beamlab.cloudstandin.Storage;
import dev.beamlab.library.Sources;
import dev.beamlab.library.Tables;
import dev.beamlab.pubsub.LocalPubsub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.extensions.gcp.options.GcsOptions;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubIO;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamSourcesTest {
  @AutoClose private final LocalPubsub pubsub = LocalPubsub.start();
  @TempDir Path dir;

  private Pipeline pipeline() {
    return Pipeline.create(PipelineOptionsFactory.fromArgs(pubsub.args()).create());
  }

  private Pipeline pipeline(LocalCloud cloud) {
    GcsOptions options = PipelineOptionsFactory.fromArgs(pubsub.args()).as(GcsOptions.class);
    options.setGcsEndpoint(cloud.gcsEndpoint());
    return Pipeline.create(options);
  }

  private static FileChain chain(String root) {
    return Sources.chain(root + "raw")
        .then("Trim", root + "clean", line -> line.isBlank() ? null : line.strip())
        .then(
            "Shout",
            root + "loud",
            (in, out) ->
                out.write(
                    new String(in.readAllBytes(), UTF_8).toUpperCase(Locale.ROOT).getBytes(UTF_8)));
  }

  private void announce(String topic, String event, String bucket, String object, int generation) {
    pubsub.publish(
        topic,
        "",
        Map.of(
            "eventType", event,
            "bucketId", bucket,
            "objectId", object,
            "objectGeneration", "" + generation));
  }

  @Test
  void eachSubscriptionIsACollectionAndPubsubIoCanWriteToIt() throws Exception {
    String owls = pubsub.subscription("owls");
    String wrens = pubsub.subscription("wrens");
    Pipeline writer = pipeline();
    writer.apply(Create.of("tüwit")).apply(PubsubIO.writeStrings().to(pubsub.topic("owls")));
    writer.run();
    pubsub.publish("wrens", "tit");
    try (Streams run = new Streams(pipeline().apply(Sources.subscriptions(owls, wrens)))) {
      assertThat(run.next(2)).containsExactlyInAnyOrder("owls tüwit", "wrens tit");
    }
  }

  @Test
  void aTopicGivesWhatIsPublishedOnceTheJobRuns() throws Exception {
    var topics = pipeline().apply(Sources.topics(pubsub.topic("owls")));
    pubsub.publish("owls", "early");
    try (Streams run = new Streams(topics)) {
      pubsub.publish("owls", "late");
      assertThat(run.next(1)).containsExactly("owls late");
    }
  }

  @Test
  void separateStagesIgnoreRepeatsAndOtherEvents() throws Exception {
    String raw = pubsub.subscription("raw");
    String clean = pubsub.notifications("clean", dir + "/clean");
    Files.createDirectories(dir.resolve("raw/2024"));
    for (String name : new String[] {"raw/2024/a.txt", "raw/b.txt", "raw/c.txt", "secret.txt"}) {
      Files.writeString(dir.resolve(name), " owl \n\n");
    }
    String bucket = dir + "/raw";
    announce("raw", "OBJECT_FINALIZE", bucket, "2024/a.txt", 1);
    announce("raw", "OBJECT_FINALIZE", bucket, "2024/a.txt", 1);
    announce("raw", "OBJECT_METADATA_UPDATE", bucket, "b.txt", 1);
    announce("raw", "OBJECT_FINALIZE", bucket, "../secret.txt", 1);
    announce("raw", "OBJECT_FINALIZE", dir.toString(), "secret.txt", 1);
    announce("raw", "OBJECT_FINALIZE", bucket, "gone.txt", 1);
    pubsub.publish("raw", "not a notification");
    try (Streams run = new Streams(pipeline().apply(chain(dir + "/").separately(raw, clean)))) {
      assertThat(run.next(2))
          .containsExactly(
              "Trim " + dir + "/clean/2024/a.txt", "Shout " + dir + "/loud/2024/a.txt");
      assertThat(dir.resolve("loud/2024/a.txt")).hasContent("OWL\n");

      Files.writeString(dir.resolve("raw/2024/a.txt"), "wren");
      announce("raw", "OBJECT_FINALIZE", bucket, "2024/a.txt", 2);
      assertThat(run.next(2).get(1)).startsWith("Shout");
      assertThat(dir.resolve("loud/2024/a.txt")).hasContent("WREN\n");
      assertThat(dir.resolve("clean").toFile().list()).containsExactly("2024");
    }
  }

  @Test
  void oneSubscriptionDrivesEveryStageOnCloudStorage() throws Exception {
    String all = pubsub.subscription("all");
    try (LocalCloud cloud = new LocalCloud();
        Streams run = new Streams(pipeline(cloud).apply(chain("gs://").merged(all)))) {
      Storage storage = cloud.storage();
      storage.onFinalize(
          path -> {
            String[] parts = path.split("/", 4);
            announce("all", "OBJECT_FINALIZE", parts[2], parts[3], 1);
          });
      storage.put("gs://raw/in/a.txt", " owl \n".getBytes(UTF_8));
      assertThat(run.next(2))
          .containsExactlyInAnyOrder("Trim gs://clean/in/a.txt", "Shout gs://loud/in/a.txt");
      assertThat(storage.list("gs://"))
          .containsExactly("gs://clean/in/a.txt", "gs://loud/in/a.txt", "gs://raw/in/a.txt");
      assertThat(storage.get("gs://loud/in/a.txt")).asString(UTF_8).isEqualTo("OWL\n");
    }
  }

  @Test
  void tablesAndFilesAreReadAndWrittenOnCloudStorage() throws IOException {
    try (LocalCloud cloud = new LocalCloud()) {
      Storage storage = cloud.storage();
      String row = "\"" + "x,1\n".repeat(500) + "\",2\n";
      storage.put(
          "gs://data/big.csv", ("text,n\n" + row.repeat(1300) + "last,3\n").getBytes(UTF_8));
      storage.put("gs://data/east/day.txt", "e\n".getBytes(UTF_8));
      storage.put("gs://data/west/day.txt", "w\n".getBytes(UTF_8));
      Pipeline p = pipeline(cloud);
      var rows = p.apply(Tables.readCsv("gs://data/*.csv"));
      PAssert.that(rows.apply(Count.globally())).containsInAnyOrder(1301L);
      rows.apply(Filter.by(r -> r.getInt64("n") == 3)).apply(Tables.writeJson("gs://out/t.jsonl"));
      PAssert.that(p.apply(Sources.perFile("gs://data/*/day.txt")).get("west/day.txt"))
          .containsInAnyOrder("w");
      var named = p.apply(Sources.lines("gs://data/**.txt").withFileNames());
      PAssert.that(named.apply(MapElements.into(TypeDescriptors.strings()).via(kv -> kv.getKey())))
          .containsInAnyOrder("gs://data/east/day.txt", "gs://data/west/day.txt");
      p.run();
      assertThat(storage.get("gs://out/t.jsonl"))
          .asString(UTF_8)
          .isEqualTo("{\"text\":\"last\",\"n\":3}\n");
    }
  }

  @Test
  void gzipEncodedObjectsAreReadToTheirEnds() throws IOException {
    Random random = new Random(1);
    StringBuilder large = new StringBuilder("n,text\n");
    for (int n = 0; n < 300; n++) {
      byte[] noise = new byte[9000];
      random.nextBytes(noise);
      large.append(n).append(",x").append(HexFormat.of().formatHex(noise)).append('\n');
    }
    try (LocalCloud cloud = new LocalCloud()) {
      Storage storage = cloud.storage();
      storage.putGzipEncoded("gs://data/large.csv", large.toString().getBytes(UTF_8));
      storage.putGzipEncoded("gs://data/small.txt", "owl\n".repeat(200).getBytes(UTF_8));
      storage.putGzipEncoded("gs://data/named.txt.gz", "jay\n".repeat(100).getBytes(UTF_8));
      storage.put("gs://data/plain.csv", large.toString().getBytes(UTF_8));
      storage.putGzipEncoded("gs://other/t.xlsx", "PK\3\4".getBytes(UTF_8));
      assertThatThrownBy(() -> pipeline(cloud).apply(Tables.read("gs://other/t.xlsx")))
          .hasMessageContaining("Content-Encoding: gzip");
      Pipeline p = pipeline(cloud);
      p.getOptions().setStableUniqueNames(PipelineOptions.CheckEnabled.OFF);
      Map.<PCollection<?>, Long>of(
              p.apply(Tables.readCsv("gs://data/large.csv")), 300L,
              p.apply(Sources.lines("gs://data/*")), 902L,
              p.apply(Sources.lines("gs://data/*.csv", "gs://data/*.txt*")), 902L,
              p.apply(Sources.lines("gs://data/small.txt").withFileNames()), 200L,
              p.apply(Sources.perFile("gs://data/*.txt")).merged(), 200L)
          .forEach(
              (read, size) -> PAssert.that(read.apply(Count.globally())).containsInAnyOrder(size));
      p.run();
      assertThat(Patterns.hasOffsets(Patterns.match("gs://data/plain.csv").get(0))).isTrue();
      assertThat(Patterns.hasOffsets(Patterns.match("gs://data/large.csv").get(0))).isFalse();
    }
  }

  @Test
  void watchingTakesOldAndNewFilesAndEndsWhenQuiet() throws Exception {
    Files.createDirectories(dir.resolve("raw"));
    Files.writeString(dir.resolve("raw/old.txt"), " owl\n");
    Files.writeString(dir.resolve("raw/.hidden"), "x");
    var form =
        chain(dir + "/")
            .watching()
            .every(Duration.millis(100))
            .untilQuietFor(Duration.standardSeconds(3));
    try (Streams run = new Streams(Pipeline.create().apply(form))) {
      assertThat(run.next(1)).containsExactly("Trim " + dir + "/clean/old.txt");
      Files.writeString(dir.resolve("raw/new.txt"), "wren \n");
      assertThat(run.job().waitUntilFinish(Duration.standardSeconds(40))).hasToString("DONE");
    }
    assertThat(dir.resolve("loud").toFile().list()).containsExactlyInAnyOrder("old.txt", "new.txt");
    assertThat(dir.resolve("loud/new.txt")).hasContent("WREN\n");
  }

  @Test
  void aQuietBucketIsListedLessAndLessUntilSomethingComes() {
    Arrivals.Backoff backoff = new Arrivals.Backoff(Duration.standardMinutes(1));
    List<Integer> listed = new ArrayList<>();
    for (int second = 0; second < 3700; second++) {
      Instant now = Instant.ofEpochSecond(second);
      if (backoff.isDue(now)) {
        listed.add(second);
        backoff.listed(now, second < 3600 ? 1 : 2);
      }
    }
    assertThat(listed.stream().filter(second -> second < 3600)).hasSizeBetween(60, 90);
    List<Integer> after = listed.stream().filter(second -> second >= 3600).toList();
    assertThat(after.get(0)).isLessThan(3660);
    assertThat(after.get(3) - after.get(0)).isEqualTo(3);
  }

  @Test
  void watchingABucketSkipsListingsAndStillFindsANewFile() throws Exception {
    try (LocalCloud cloud = new LocalCloud()) {
      var form = chain("gs://").watching().every(Duration.millis(1));
      try (Streams run = new Streams(pipeline(cloud).apply(form))) {
        cloud.storage().put("gs://raw/a.txt", " owl".getBytes(UTF_8));
        assertThat(run.next(2)).contains("Shout gs://loud/a.txt");
        int before = cloud.storage().listings();
        run.job().waitUntilFinish(Duration.standardSeconds(1));
        // Two directories, and pauses that grow by a quarter each. Without them it is far more.
        assertThat(cloud.storage().listings() - before).isLessThan(150);
      }
    }
  }

  @Test
  void aFailedStageLeavesNoPartOfAFile() throws IOException {
    Files.createDirectories(dir.resolve("raw"));
    Files.writeString(dir.resolve("raw/a.txt"), "1\nx\n");
    Pipeline p = Pipeline.create();
    p.apply(
        Sources.chain(dir + "/raw")
            .then("Parse", dir + "/out", line -> "" + Integer.parseInt(line))
            .watching()
            .every(Duration.millis(50)));
    assertThatThrownBy(p::run).hasMessageContainingAll("raw/a.txt", "\"x\"");
    assertThat(dir.resolve("out")).isEmptyDirectory();
  }

  @Test
  void aChainThatWouldFeedItselfIsRefused() {
    FileChain loop = Sources.chain(dir + "/in").then("Copy", dir + "/in/out", line -> line);
    assertThatThrownBy(() -> Pipeline.create().apply(loop.watching()))
        .hasMessageContaining("is within");
    assertThatThrownBy(() -> chain("").separately("projects/beamlab/subscriptions/one"))
        .hasMessageContaining("each of the 2 stages");
  }
}
