package dev.beamlab.session.runs;

import static org.apache.beam.sdk.values.TypeDescriptors.strings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.engine.FusedResult;
import dev.beamlab.engine.FusedRunner;
import dev.beamlab.engine.Tap;
import dev.beamlab.library.Sources;
import dev.beamlab.pubsub.LocalPubsub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.windowing.AfterPane;
import org.apache.beam.sdk.transforms.windowing.AfterProcessingTime;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Repeatedly;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.joda.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs PubsubIO's own reader on the stand-in. A round has ten trials, and {@code -Drounds} says how
 * many there are, from {@code -DfirstRound}.
 */
@Tag("slow")
@Timeout(200)
class SubscriptionRunTest {
  private static final FusedRunner RUNNER = FusedRunner.create().withParallelism(1);
  private static final int TRIALS = 10;

  @TempDir Path directory;

  /** Writes a subscription to files, a pane at a time, and fails at the message named. */
  private static FusedResult start(String subscription, Path directory, String fatal) {
    String name = subscription.substring(subscription.lastIndexOf('/') + 1);
    Pipeline p = Pipeline.create();
    p.apply(Sources.subscriptions(subscription))
        .get(name)
        .apply(MapElements.into(strings()).via(s -> s.equals(fatal) ? null : s))
        .apply(
            Window.<String>into(FixedWindows.of(Duration.standardDays(1)))
                .triggering(
                    Repeatedly.forever(
                        AfterProcessingTime.pastFirstElementInPane()
                            .plusDelayOf(Duration.millis(300))))
                .withAllowedLateness(Duration.ZERO)
                .discardingFiredPanes())
        .apply(TextIO.write().to(directory + "/" + name).withWindowedWrites().withNumShards(1));
    return RUNNER.start(p);
  }

  /** The process that is killed: takes a directory and subscriptions. */
  public static void main(String[] args) throws InterruptedException {
    Stream.of(args).skip(1).forEach(subscription -> start(subscription, Path.of(args[0]), ""));
    Thread.sleep(200_000);
  }

  private List<String> written() throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines;
  }

  static IntStream rounds() {
    int first = Integer.getInteger("firstRound", 0);
    return IntStream.range(first, first + Integer.getInteger("rounds", 1));
  }

  @ParameterizedTest
  @MethodSource("rounds")
  void losesNoMessageWhenRunsAreKilledOrFail(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    try (LocalPubsub pubsub = LocalPubsub.start()) {
      List<String> subscriptions =
          IntStream.range(0, TRIALS).mapToObj(i -> pubsub.subscription("trial" + i)).toList();
      List<String> command = new ArrayList<>();
      command.add(ProcessHandle.current().info().command().orElseThrow());
      command.addAll(
          List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
      command.addAll(List.of(getClass().getName(), directory.toString()));
      command.addAll(subscriptions.subList(0, TRIALS / 2));
      ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
      builder.environment().put("PUBSUB_EMULATOR_HOST", pubsub.host());
      Process killed = builder.redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
      List<String> published = new ArrayList<>();
      List<FusedResult> failing = new ArrayList<>();
      int sent = 0;
      try {
        while (written().stream().map(line -> line.split(" ", 2)[0]).distinct().count()
            < TRIALS / 2) {
          assertThat(killed.isAlive()).isTrue();
          publish(pubsub, TRIALS / 2, sent++, published, random);
        }
        for (int i = TRIALS / 2; i < TRIALS; i++) {
          failing.add(
              start(subscriptions.get(i), directory, i + " " + (sent + random.nextInt(60))));
        }
        int killAt = random.nextInt(60);
        for (int i = 0; i < 60; i++) {
          if (i == killAt) {
            killed.destroyForcibly();
          }
          publish(pubsub, TRIALS, sent++, published, random);
        }
      } finally {
        killed.destroyForcibly().waitFor();
      }
      for (FusedResult run : failing) {
        while (run.getState() != PipelineResult.State.FAILED) {
          Thread.sleep(50);
        }
      }

      int before = written().size();
      // By then the killed runs' leases have lapsed.
      Thread.sleep(8000);
      List<FusedResult> again = subscriptions.stream().map(s -> start(s, directory, "")).toList();
      for (int i = 0; i < 120 && !new HashSet<>(written()).containsAll(published); i++) {
        Thread.sleep(500);
      }
      again.forEach(FusedResult::cancel);
      assertThat(written()).containsAll(published);
      assertThat(written().size() - before)
          .as("Some were acknowledged")
          .isLessThan(published.size());
    }
  }

  private static void publish(
      LocalPubsub pubsub, int topics, int number, List<String> published, Random random)
      throws InterruptedException {
    for (int i = 0; i < topics; i++) {
      published.add(i + " " + number);
      pubsub.publish("trial" + i, i + " " + number);
    }
    Thread.sleep(random.nextInt(100));
  }

  @Test
  void aWindowMayWaitForMoreMessagesThanPubsubIoKeepsInFlight() throws Exception {
    int messages = 4 * 21_000;
    try (LocalPubsub pubsub = LocalPubsub.start()) {
      String subscription = pubsub.subscription("scores");
      IntStream.range(0, messages).forEach(n -> pubsub.publish("scores", "owl"));
      CompletableFuture<Long> count = new CompletableFuture<>();
      Pipeline p = Pipeline.create();
      p.apply(Sources.subscriptions(subscription))
          .get("scores")
          .apply(
              Window.<String>configure()
                  .triggering(Repeatedly.forever(AfterPane.elementCountAtLeast(messages)))
                  .discardingFiredPanes())
          .apply(Count.perElement())
          .apply(Tap.all(part -> pane -> count.complete(pane.getValue().getValue())));
      FusedResult run = RUNNER.start(p);
      try {
        assertThat(count)
            .succeedsWithin(java.time.Duration.ofSeconds(100))
            .isEqualTo((long) messages);
      } finally {
        run.cancel();
      }
    }
  }
}
