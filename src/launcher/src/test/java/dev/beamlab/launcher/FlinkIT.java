package dev.beamlab.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Sessions and a real cluster: a job manager and two task managers, each a JVM of its own. */
@Tag("slow")
class FlinkIT {
  @TempDir static Path dir;
  private static Process cluster;
  private static String master;
  private static String console;
  private static Prompt prompt;

  @BeforeAll
  static void start() throws IOException {
    ProcessBuilder command =
        Prompt.process(
            dir, List.of(Prompt.HOME.resolve("beamlab").toString(), "flink", "--port", "0"));
    command.environment().merge("BEAMLAB_JAVA_OPTIONS", " -Djava.io.tmpdir=" + dir, String::concat);
    cluster = command.start();
    prompt = session(Prompt.Host.SHELL);
    String started =
        cluster
            .inputReader(UTF_8)
            .lines()
            .filter(line -> line.startsWith("Flink cluster at"))
            .findFirst()
            .orElseThrow();
    master = started.replaceFirst(".*http://(127.0.0.1:\\d+).*", "$1");
    console = started.substring(started.indexOf("http://"));
    connect(prompt);
  }

  @AfterAll
  static void theClusterEndsEvenIfItsCommandIsKilled() throws Exception {
    List<ProcessHandle> members = cluster.descendants().toList();
    cluster.destroyForcibly();
    prompt.close();
    try {
      for (ProcessHandle member : members) {
        // A process that nobody has reaped still counts as alive, but no longer has a command.
        for (int polls = 0; polls < 300 && member.info().command().isPresent(); polls++) {
          Thread.sleep(100);
        }
        assertThat(member.info().command()).isEmpty();
      }
    } finally {
      members.forEach(ProcessHandle::destroyForcibly);
    }
  }

  @Test
  void aSessionGivesItsLocalAnswerThoughATaskManagerIsKilled() throws Exception {
    prompt.type(Shipped.SESSION);
    assertThat(prompt.type("System.out.println(new TreeSet<>(collect(scores)));").strip())
        .isEqualTo(Shipped.SCORES.toString());
    Path working = Files.createDirectory(dir.resolve("working"));
    String sent =
        prompt.type(
            """
            var held = scores.apply("Hold", Filter.by((ProcessFunction<String, Boolean>) s -> { Files.writeString(Path.of("working", "" + ProcessHandle.current().pid()), ""); while (!Files.exists(Path.of("killed"))) Thread.sleep(50); return true; }));
            var job = submit(held.apply("Write scores", TextIO.write().to("scores")), flink);
            """);
    assertThat(sent)
        .contains("variables: Rules.extra, bonus, factor, suffix\n", "write-scores-", console);

    long pid = Long.parseLong(await(working, "\\d+", 1).get(0).getFileName().toString());
    ProcessHandle victim =
        cluster.descendants().filter(member -> member.pid() == pid).findFirst().orElseThrow();
    victim.destroyForcibly();
    victim.onExit().join();
    Files.createFile(dir.resolve("killed"));

    assertThat(
            prompt.type(
                "System.out.println(job.waitUntilFinish() + \" \" + job.messages().isEmpty());"))
        .isEqualTo("DONE false\n");
    assertThat(lines(await(dir, "scores-.*", 1)))
        .containsExactlyInAnyOrderElementsOf(Shipped.SCORES);
  }

  @Test
  void aWindowedStreamGivesItsLocalAnswerAndDrains() throws Exception {
    String local =
        prompt.type(
            """
            var p = Pipeline.create();
            long scale = 7;
            var ticks = p.apply(GenerateSequence.from(0).withRate(20, Duration.standardSeconds(1)).withTimestampFn(n -> new Instant(n * 1000)));
            var windowed = ticks.apply(Window.<Long>into(FixedWindows.of(Duration.standardSeconds(10))));
            var sums = windowed.apply(MapElements.into(TypeDescriptors.longs()).via(n -> n * scale)).apply(Sum.longsGlobally().withoutDefaults());
            System.out.println(new TreeSet<>(take(sums, 2)));
            """);
    assertThat(local).isEqualTo("[315, 1015]\n");
    prompt.type(
        "var job = submit(sums.apply(ToString.elements()).apply(TextIO.write().to(\"sums\").withWindowedWrites().withNumShards(1)), flink);");
    assertThat(lines(await(dir, "sums1970-01-01T00:00:[01]0.*", 2))).containsExactly("315", "1015");
    assertThat(prompt.type("jobs(flink);")).containsPattern("textio-write-\\S+ +RUNNING");
    assertThat(prompt.type("job.drain(); System.out.println(job.waitUntilFinish());"))
        .isEqualTo("DONE\n");
  }

  @Test
  void stockJshellLooksThereAtGeneratedClasses() throws Exception {
    Files.writeString(
        dir.resolve("ring.avsc"),
        """
        {"type": "record", "name": "Ring", "fields": [{"name": "bird", "type": "string"}, {"name": "size", "type": "int"}]}
        """);
    try (Prompt stock = session(Prompt.Host.STOCK)) {
      connect(stock);
      String shown =
          stock.type(
              """
              avro("ring.avsc");
              var p = Pipeline.create();
              int points = 22;
              var timed = p.apply(Create.timestamped(TimestampedValue.of("owl", new Instant(61_000)))).apply(Window.<String>into(FixedWindows.of(Duration.standardMinutes(1))));
              show(timed.apply(MapElements.into(TypeDescriptor.of(Ring.class)).via(name -> new Ring(name, points))), flink);
              """);
      assertThat(shown)
          .contains("variables: points", "owl", "22", "1970-01-01T00:01:00..00:02:00", "1 row");
    }
  }

  @Test
  void aFailureNamesTheUsersLineAndGivesNoRows() {
    String failed =
        prompt.type(
            """
            var p = Pipeline.create();
            var ratios = p.apply(Create.of(1, 0)).apply("Divide", MapElements.into(TypeDescriptors.integers()).via(n -> 6 / n));
            System.out.println("rows " + collect(ratios, flink));
            """);
    assertThat(failed)
        .contains("FAILED on Flink", "ArithmeticException: / by zero", "n -> 6 / n")
        .doesNotContain("rows [", "REPL");
  }

  @Test
  void theRestApiAsksForAKeyAndALinkStartsNoJob() throws Exception {
    String open = "http://" + master + "/";
    for (String address : List.of(open, open + "jobs", open + UUID.randomUUID() + "/jobs")) {
      assertThat(request("GET", address).statusCode()).as(address).isEqualTo(403);
    }
    assertThat(request("POST", open + "v1/jobs").statusCode()).isEqualTo(403);
    assertThat(request("POST", console + "v1/jobs").statusCode()).isEqualTo(403);
    assertThat(request("GET", console).body()).contains("<flink-root");
    assertThat(request("GET", console + "jobmanager/config").body())
        .containsPattern("beamlab.secret.owner\",\"value\":\"\\*+\"");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void everyOtherPortAsksForTheClustersCertificate() throws Exception {
    Set<Integer> ports = ClusterPorts.of(cluster);
    assertThat(ports.remove(URI.create(console).getPort())).isTrue();
    // Each JVM has two for calls, and one for files or data. Another test may have killed one.
    assertThat(ports.size()).isIn(6, 9);
    for (int port : ports) {
      assertThatThrownBy(() -> ClusterPorts.connectWithNoCertificate(port))
          .as("port " + port)
          .isInstanceOf(SSLException.class)
          .hasMessageMatching(".*(bad_certificate|certificate_required).*");
    }
  }

  @Test
  void refusesAnAddressWithNoCluster() throws IOException {
    int closed;
    try (java.net.ServerSocket socket =
        new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress())) {
      closed = socket.getLocalPort();
    }
    assertThat(
            prompt.type(
                "submit(Pipeline.create().apply(Create.of(1)), \"--runner=FlinkRunner\", \"--flinkMaster=127.0.0.1:"
                    + closed
                    + "\");"))
        .contains("Nothing was sent: no Flink cluster answers at 127.0.0.1:" + closed);
  }

  private static Prompt session(Prompt.Host host) {
    ProcessBuilder builder = Prompt.process(dir, host.command());
    builder.environment().put("BEAMLAB_WITH", "flink");
    return new Prompt(builder);
  }

  private static HttpResponse<String> request(String method, String address) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address))
            .version(HttpClient.Version.HTTP_1_1)
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
  }

  private static void connect(Prompt session) {
    session.type("String[] flink = {\"--runner=FlinkRunner\", \"--flinkMaster=" + master + "\"};");
  }

  private static List<Path> await(Path directory, String name, int count) throws Exception {
    for (int polls = 0; polls < 1200; polls++) {
      try (Stream<Path> files = Files.list(directory)) {
        List<Path> found =
            files.filter(file -> file.getFileName().toString().matches(name)).sorted().toList();
        if (found.size() >= count) {
          return found;
        }
      }
      Thread.sleep(100);
    }
    throw new AssertionError("No " + name + " came: " + prompt.type("job.show();"));
  }

  private static List<String> lines(List<Path> files) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path file : files) {
      lines.addAll(Files.readAllLines(file));
    }
    return lines;
  }
}
