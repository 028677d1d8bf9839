package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code Sources.kafka} and plain KafkaIO in a kernel that started with neither. */
@Tag("slow")
class KafkaIT {
  @TempDir static Path directory;
  private static LocalKafka kafka;
  private static Jupyter kernel;

  @BeforeAll
  static void start() throws Exception {
    kafka = new LocalKafka(directory);
    kernel = new Jupyter(directory, "");
    kernel.run(
        """
        %%maven org.apache.beam:beam-sdks-java-io-kafka
        import org.apache.beam.sdk.io.kafka.KafkaIO;
        import org.apache.kafka.clients.admin.*;
        import org.apache.kafka.clients.producer.*;
        import org.apache.kafka.common.serialization.*;
        String servers = "%s";
        var admin = Admin.create(Map.<String, Object>of("bootstrap.servers", servers));
        admin.createTopics(Stream.of("owls", "mixed", "binary").map(name -> new NewTopic(name, 2, (short) 1)).toList()).all().get();
        var producer = new KafkaProducer<>(Map.<String, Object>of("bootstrap.servers", servers, "transactional.id", "t"), new StringSerializer(), new ByteArraySerializer());
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>("mixed", 0, "k", "aborted".getBytes())).get();
        producer.abortTransaction();
        producer.close();
        producer = new KafkaProducer<>(Map.<String, Object>of("bootstrap.servers", servers), new StringSerializer(), new ByteArraySerializer());
        for (int i = 0; i < 3; i++) producer.send(new ProducerRecord<>("owls", 0, 1000L * (i + 1), "k", ("owl" + i).getBytes()));
        producer.send(new ProducerRecord<>("mixed", 0, "gone", null));
        producer.send(new ProducerRecord<>("mixed", 0, null, "jay".getBytes()));
        producer.send(new ProducerRecord<>("binary", 0, null, new byte[] {-1}));
        producer.close();
        var p = Pipeline.create();
        Object offsets(String group) throws Exception {
          return admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().values().stream().map(o -> o.offset()).sorted().toList();
        }
        KafkaIO.Read<byte[], byte[]> plain(String topic, String group) {
          return KafkaIO.readBytes().withBootstrapServers(servers).withTopic(topic).withConsumerConfigUpdates(
              Map.of("group.id", group, "enable.auto.commit", true, "auto.commit.interval.ms", 1, "auto.offset.reset", "earliest"));
        }
        """
            .formatted(kafka.servers));
  }

  @AfterAll
  static void stop() throws Exception {
    kafka.close();
    kernel.close();
  }

  @Test
  void eachTopicIsACollectionOfItsCommittedValues() {
    kernel.run("var topics = p.apply(Sources.kafka(servers, \"owls\", \"mixed\"));");
    assertThat(kernel.run("take(topics.get(\"owls\"), 3)")).contains("[owl0, owl1, owl2]");
    assertThat(kernel.run("take(topics.get(\"mixed\"), 1)")).contains("[jay]");
    assertThat(
            kernel.run("take(p.apply(Sources.kafka(servers, \"mixed\").withKeys()).merged(), 2)"))
        .contains("[KV{gone, null}, KV{null, jay}]");
    assertThat(kernel.run("Thread.sleep(1000); Thread.getAllStackTraces().keySet()"))
        .doesNotContain("KafkaConsumerPoll");
  }

  @Test
  void windowsGoByTheRecordsTimesAndCloseBesideAnEmptyPartition() {
    assertThat(
            kernel.run(
                """
                take(p.apply("Windowed", Sources.kafka(servers, "owls")).get("owls")
                    .apply(Window.into(FixedWindows.of(Duration.standardSeconds(2))))
                    .apply(Combine.globally(Count.<String>combineFn()).withoutDefaults()), 2).stream().sorted().toList()
                """))
        .contains("[1, 2]");
  }

  @Test
  void aLookCommitsNothingAndMakesNoGroupWhileARunDoes() {
    kernel.run(
        """
        var sdf = Pipeline.create(PipelineOptionsFactory.fromArgs("--experiments=use_sdf_read").create());
        var bounded = p.apply("Bounded", plain("owls", "ran").withMaxReadTime(Duration.standardSeconds(2)));
        var looks = List.<PCollection<?>>of(
            p.apply("Auto", plain("owls", "looked")),
            p.apply("Finalize", plain("owls", "looked").commitOffsetsInFinalize()),
            sdf.apply("Sdf", plain("owls", "looked").commitOffsetsInFinalize().withConsumerPollingTimeout(1)),
            p.apply("Ours", Sources.kafka(servers, "owls").withGroup("looked")).get("owls"));
        """);
    assertThat(kernel.run("looks.stream().map(pc -> take(pc, 3).size()).toList()"))
        .contains("[3, 3, 3, 3]")
        .doesNotContain("WARN");
    // This kind of read commits only at a later poll.
    kernel.run("take(looks.get(2), Duration.standardSeconds(4))");
    assertThat(kernel.run("collect(bounded).size()")).endsWith("3");
    assertThat(kernel.run("admin.listConsumerGroups().all().get()"))
        .doesNotContain("looked", "'ran'");
    assertThat(kernel.fail("show(bounded, \"--runner=DirectRunner\")")).contains("Kafka group");

    kernel.run("run(bounded)");
    assertThat(kernel.run("offsets(\"ran\")")).isEqualTo("[0, 3]");
  }

  @Test
  void aJobMovesItsGroupAndItsExportNamesTheClient() {
    kernel.run(
        """
        var job = Pipeline.create();
        var owls = job.apply(Sources.kafka(servers, "owls").withGroup("job")).get("owls");
        var running = FusedRunner.create().start(job);
        for (int i = 0; i < 300 && !offsets("job").toString().contains("3"); i++) Thread.sleep(100);
        running.cancel();
        """);
    assertThat(kernel.run("offsets(\"job\")")).endsWith("3]");

    kernel.run(
        "export(\"job\", Pipeline.create().apply(Sources.kafka(\"%s\", \"owls\")).merged())"
            .formatted(kafka.servers));
    assertThat(directory.resolve("job/pom.xml"))
        .content()
        .containsSubsequence("beam-sdks-java-io-kafka", "io.confluent", "kafka-clients", "3.9.1");
  }

  @Test
  void aLookCreatesNoTopic() {
    assertThat(kernel.fail("show(p.apply(\"Typo\", plain(\"owlz\", \"g\")))")).contains("exist");
    assertThat(kernel.fail("p.apply(Sources.kafka(servers, \"owlz\"))"))
        .contains("has no topic owlz", "[binary, mixed, owls]");
  }

  @Test
  void badInputNamesTheServerOrTheRecordAndNoPassword() throws Exception {
    String login =
        """
        take(Pipeline.create().apply(Sources.kafka("%s", "owls").withConfig(Map.of(
            "security.protocol", "SASL_PLAINTEXT", "sasl.mechanism", "PLAIN", "sasl.jaas.config",
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\\"ann\\" password=\\"%s\\";"))).merged(), 1)
        """;
    assertThat(kernel.run(login.formatted(kafka.secured, "h0ot"))).contains("[owl0]");
    assertThat(kernel.fail(login.formatted(kafka.secured, "wr0ng")))
        .contains(kafka.secured, "Invalid username or password")
        .doesNotContain("wr0ng");
    assertThat(kernel.fail("show(p.apply(Sources.kafka(servers, \"binary\")).merged())"))
        .contains("offset 0 of binary, partition 0, is not UTF-8");
    String absent = LocalKafka.freeAddress();
    assertThat(kernel.fail("p.apply(Sources.kafka(\"" + absent + "\", \"owls\"))"))
        .contains("Kafka at " + absent + " did not answer");
  }
}
