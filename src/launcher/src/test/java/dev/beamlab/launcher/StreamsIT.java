package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Looks at streams, and the pictures that need a run, in a real shell. */
class StreamsIT {
  @TempDir static Path directory;
  private static Prompt shell;

  @BeforeAll
  static void start() {
    shell = new Prompt(Prompt.Host.SHELL, directory);
    shell.type(
        """
        PCollection<Long> ticks() {
          return Pipeline.create().apply(GenerateSequence.from(0).withRate(200, Duration.standardSeconds(1)));
        }
        PCollection<KV<String, Long>> lesson() {
          return Pipeline.create()
              .apply(events().at("12:00:10", "owl").watermark("12:01").pause(Duration.standardSeconds(5))
                  .at("12:00:40", "owl").watermark("12:01:30").at("12:00:50", "jay").at("12:01:40", "jay"))
              .apply(Window.<String>into(FixedWindows.of(Duration.standardMinutes(1)))
                  .withAllowedLateness(Duration.standardSeconds(10)).accumulatingFiredPanes())
              .apply(Count.perElement());
        }
        """);
  }

  @AfterAll
  static void stop() throws Exception {
    shell.close();
  }

  @Test
  void aLookAtATopicLeavesNoSubscription() {
    String shown =
        shell.type(
            """
            var topic = localPubsub().topic("ticker");
            var own = Pipeline.create(PipelineOptionsFactory.fromArgs(localPubsub().args()).create());
            var ticker = new Thread(() -> { for (int i = 0; i < 3000 && !Thread.interrupted(); i++) { localPubsub().publish("ticker", "tick"); java.util.concurrent.locks.LockSupport.parkNanos(20_000_000); } });
            ticker.start();
            System.out.println(take(own.apply(Sources.topics(topic)).merged(), 1, Duration.standardMinutes(1)));
            System.out.println(take(own.apply(org.apache.beam.sdk.io.gcp.pubsub.PubsubIO.readStrings().fromTopic(topic)), 1, Duration.standardMinutes(1)));
            ticker.interrupt();
            System.out.println(localPubsub().subscriptions().stream().filter(name -> name.contains("ticker")).toList());
            """);
    assertThat(shown).endsWith("[tick]\n[tick]\n[]\n");
  }

  @Test
  void aTimelineShowsElementsWatermarksPanesAndDropsInOrder() {
    assertThat(shell.type("timeline(lesson());"))
        .isEqualTo(
            """
            Step "Count.PerElement"
                   event time (1970-01-01 UTC)
                   12:00           12:01           12:02
            clock  +-----------------+-----------------+
            +0s    |  o              |                 |  owl at 12:00:10
                   |.................>                 |  watermark to 12:01:00
                   [=================)                 |  on-time pane: ("owl", 1)
            +5s    |...........!.....|                 |  late: owl at 12:00:40
                   [+++++++++++++++++)                 |  late pane: ("owl", 2)
                   |.................|........>        |  watermark to 12:01:30
                   |..............x..|........         |  dropped: jay at 12:00:50
                   |.................|........   o     |  jay at 12:01:40
                   |.................|.................>  watermark to the end of time
                   |.................[=================)  on-time pane: ("jay", 1)
            o element   ! late element   x dropped element   > watermark
            [=) on-time pane   [+) late pane
            Step "Count.PerElement" dropped 1 element that came after the window had expired.
            withAllowedLateness keeps windows open for longer.
            """);
  }

  @Test
  void aLookStopsAtItsCountOrItsTime() {
    assertThat(shell.type("show(ticks(), 3);")).contains("First 3 rows");
    assertThat(
            shell.type("System.out.println(take(ticks(), 4, Duration.standardMinutes(1)).size());"))
        .isEqualTo("4\n");
    assertThat(shell.type("show(ticks(), Duration.standardSeconds(1));"))
        .endsWith("Stopped watching the stream after 1 s.\n");
  }

  @Test
  void collectAsksForALimitOnlyIfTheStreamIsEndless() {
    assertThat(shell.type("collect(ticks());")).contains("Give it a limit: take(pc, n)");
    assertThat(shell.type("System.out.println(collect(lesson()));"))
        .endsWith("[KV{owl, 1}, KV{owl, 2}, KV{jay, 1}]\n");
  }

  @Test
  void silenceIsExplained() {
    String waiting =
        """
        show(ticks().apply(Window.into(FixedWindows.of(Duration.standardDays(100_000))))\
        .apply("Total", Sum.longsGlobally().withoutDefaults()), Duration.standardSeconds(2));\
        """;
    assertThat(shell.type(waiting).replace('\n', ' '))
        .containsPattern(
            "Step \"Total\" is waiting for window \\[1970.*2243.*\\) to close. The watermark is at .* short");
    assertThat(
            shell.type(
                "take(ticks().apply(\"None\", Filter.by(n -> n < 0)), Duration.standardSeconds(2));"))
        .containsPattern("Step \"None\" took \\d+ elements? and gave none");
  }

  @Test
  void editsDownstreamOfARecordingSeeTheSameEvents() {
    shell.type(
        """
        var live = ticks().apply(MapElements.into(TypeDescriptors.longs()).via(n -> System.nanoTime() / 1000));
        cache(live, Duration.standardSeconds(2));
        var seen = collect(live);
        var negated = collect(live.apply(MapElements.into(TypeDescriptors.longs()).via(n -> -n)));
        """);
    assertThat(
            shell.type(
                "System.out.println(!seen.isEmpty() && negated.stream().map(n -> -n).toList().equals(seen));"))
        .isEqualTo("true\n");
    assertThat(shell.type("show(live, 1);")).startsWith("Replaying the recording of live.\n");
    assertThat(
            shell.type("uncache(live); System.out.println(seen.contains(take(live, 1).get(0)));"))
        .isEqualTo("Dropped the cache.\nfalse\n");
  }

  @Test
  void noLookAcknowledgesAMessage() {
    String seen =
        shell.type(
            """
            var pubsub = localPubsub();
            PCollection<String> holding(String name) {
              String subscription = pubsub.subscription(name);
              pubsub.publish(name, name + " message");
              return Pipeline.create().apply(Sources.subscriptions(subscription)).get(name);
            }
            var counted = holding("counted");
            var timed = holding("timed");
            show(counted, 1, Duration.standardMinutes(1));
            var early = new ArrayList<String>();
            for (int i = 0; i < 30 && early.isEmpty(); i++) early.addAll(take(timed, Duration.standardSeconds(1)));
            System.out.println(early);
            """);
    assertThat(seen).contains("counted message", "[timed message]");
    // Only a message that was never acknowledged comes again once its deadline has passed.
    String again =
        """
        for (var pc : List.of(counted, timed)) System.out.println(take(pc, 1, Duration.standardSeconds(40)));
        """;
    assertThat(shell.type(again)).isEqualTo("[counted message]\n[timed message]\n");
  }

  @Test
  void picturesAreSaved() {
    String saved =
        shell.type(
            """
            chart(Pipeline.create().apply(Create.of("owl", "jay", "owl")));
            savePicture("out/birds.svg");
            savePicture("birds.dot");
            graph(lesson());
            savePicture("steps.dot");
            savePicture("steps.svg");
            """);
    assertThat(saved)
        .startsWith("count by value\nowl  2  #")
        .contains("cannot be saved as birds.dot");
    assertThat(directory.resolve("out/birds.svg")).content().contains("<title>owl: 2</title>");
    assertThat(directory.resolve("steps.dot")).content().contains("[label=\"Count.PerElement\"]");
    assertThat(directory.resolve("steps.svg")).content().contains(">Count.PerElement</text>");
  }
}
