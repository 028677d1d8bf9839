package dev.beamlab.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beamlab.cloudstandin.LocalCloud;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A session and a loopback stand-in for Dataflow and Cloud Storage. */
class DataflowIT {
  @TempDir static Path dir;
  private static LocalCloud cloud;
  private static Prompt prompt;

  @BeforeAll
  static void start() throws IOException {
    cloud = new LocalCloud();
    prompt =
        session(
            Prompt.Host.SHELL,
            Map.of("PROJECT", "aviary", "REGION", "europe-west1", "BUCKET", "gs://nest/"));
  }

  @AfterAll
  static void leavingNamesTheJobsThatRunOn() throws Exception {
    try {
      prompt.type("submit(p.apply(\"Last\", Create.of(1)), cloud);");
      prompt.press("/exit\n");
      prompt.readUntil(line -> line.matches("The job last-.* is still running on Dataflow.*"));
      prompt.readUntil(line -> line.endsWith("cancel --region=europe-west1 " + lastId()));
    } finally {
      prompt.close();
      cloud.close();
    }
  }

  @BeforeEach
  void startOnANewPipeline() {
    prompt.type("var p = Pipeline.create();");
  }

  @Test
  void lineCountRunsFromItsStagedFiles() throws Exception {
    cloud.storage().put("gs://nest/poem.txt", "one\ntwo\nthree\n".getBytes(UTF_8));
    int before = cloud.jobs().all().size();
    prompt.press(
        "dev.beamlab.examples.LineCount.main(with(\"--inputFile=gs://nest/poem.txt\", \"--output=gs://nest/count.txt\"));\n");
    JsonNode job = awaitJob(before);
    assertThat(job.path("name").asText()).startsWith("linecount-");
    Workers.run(cloud, job, dir);
    assertThat(prompt.type(""))
        .contains(
            "console.cloud.google.com/dataflow/jobs/europe-west1/" + lastId() + "?project=aviary");
    assertThat(text("gs://nest/count.txt")).isEqualTo("3\n");
  }

  @Test
  void aSessionRunsFromItsStagedFilesWhichHoldNothingElse() throws Exception {
    prompt.type(Shipped.SESSION);
    int before = cloud.jobs().all().size();
    prompt.press("System.out.println(new TreeSet<>(collect(scores, cloud)));\n");
    JsonNode job = awaitJob(before);
    Workers.run(cloud, job, dir);
    assertThat(prompt.type(""))
        .contains("variables: Rules.extra, bonus, factor, suffix\n")
        .endsWith(Shipped.SCORES + "\n");
    assertThat(cloud.storage().list("gs://nest/temp/beamlab-look")).isEmpty();

    List<String> staged = Workers.staged(job);
    assertThat(staged)
        .noneMatch(file -> file.matches(".*/(overlay|beamlab-kernel|slf4j-simple).*"));
    StringBuilder contents = new StringBuilder();
    try (ZipInputStream jar =
        new ZipInputStream(new ByteArrayInputStream(cloud.storage().get(staged.get(0))))) {
      while (jar.getNextEntry() != null) {
        contents.append(new String(jar.readAllBytes(), StandardCharsets.ISO_8859_1));
      }
    }
    assertThat(contents)
        .contains("toLowerCase")
        .doesNotContain("hunter", "password", "replaced logic");
  }

  @Test
  void uploadsOnlyWhatHasChanged() {
    prompt.type(
        "int least = 1; var big = p.apply(Create.of(1, 2)).apply(Filter.by(n -> n > least));");
    String submit = "submit(big, cloud).cancel();";
    prompt.type(submit);
    assertThat(jarsUploadedBy(submit)).isEmpty();
    assertThat(jarsUploadedBy("least = 0; " + submit))
        .singleElement()
        .asString()
        .contains("/session-");
  }

  @Test
  void refusesBeforeUploadingAnything() {
    int uploads = cloud.storage().uploaded().size();
    int jobs = cloud.jobs().all().size();
    prompt.type(
        """
        var words = p.apply(Create.of("owl"));
        int count = 0; var seen = new ArrayList<String>(); int[] total = {0};
        Function<String, String> plain = s -> s; var lock = new Object();
        """);
    assertThat(keep("plain.apply(s).isEmpty()"))
        .contains("variable plain, which holds a plain lambda", "SerializableFunction");
    assertThat(keep("lock != null")).contains("variable lock, which holds a Object", "@Setup");
    assertThat(keep("count++ > 0"))
        .contains("a lambda changes the session variable count", "Metrics.counter");
    assertThat(keep("seen.add(s)")).contains("changes the session variable seen");
    assertThat(keep("total[0]++ > 0")).contains("changes the session variable total");
    assertThat(
            prompt.type(
                "submit(words.apply(Filter.by(s -> true)), with(\"--sdkContainerImage=apache/beam_java11_sdk\"));"))
        .contains(
            "the session's code is compiled for Java " + Runtime.version().feature(),
            "workers on Java 11");
    // Beam picks its image by this property, as it would pick an older one for a newer JDK.
    assertThat(
            prompt.type(
                "{ String real = System.setProperty(\"java.specification.version\", \"11\"); try { submit(words.apply(Filter.by(s -> true)), cloud); } finally { System.setProperty(\"java.specification.version\", real); } }"))
        .contains("workers on Java 11", "Beam has no newer image");
    for (String local :
        List.of(
            "words.apply(TextIO.write().to(\"here/out\"))",
            "p.apply(TextIO.read().from(\"here/*.txt\"))",
            "p.apply(Sources.lines(\"gs://nest/a\", \"here/b\"))",
            "p.apply(FileIO.match().filepattern(\"here/*\"))")) {
      assertThat(prompt.type("submit(" + local + ", cloud);"))
          .as(local)
          .containsPattern("Nothing was sent: step .* uses the local path \\S*here/");
    }
    assertThat(prompt.type("submit(words, \"--runner=FlinkRunner\");")).contains("--with flink");
    assertThat(prompt.type("submit(words);")).contains("--runner=DataflowRunner");
    assertThat(cloud.storage().uploaded()).hasSize(uploads);
    assertThat(cloud.jobs().all()).hasSize(jobs);
  }

  @Test
  void aLookStartsNoJobUnaskedButRunDoes() {
    int before = cloud.jobs().all().size();
    prompt.type(
        "class MinimalLineCountArgs { static Pipeline make(String[] args) { return Pipeline.create(PipelineOptionsFactory.fromArgs(args).create()); } }");
    prompt.type("var q = MinimalLineCountArgs.make(cloud); int step = 2;");
    assertThat(
            prompt.type(
                "var next = q.apply(Create.of(1)).apply(MapElements.into(TypeDescriptors.integers()).via(n -> n + step)); System.out.println(collect(next));"))
        .isEqualTo("[3]\n");
    assertThat(prompt.type("show(next, \"--numWorkers=2\");"))
        .contains("only if its own arguments name the runner");
    assertThat(cloud.jobs().all()).hasSize(before);

    assertThat(
            prompt.type(
                "var own = (org.apache.beam.runners.dataflow.DataflowPipelineJob) q.run(); own.getState(); System.out.println(own.cancel());"))
        .contains("variables: step", "minimallinecountargs-")
        .endsWith("RUNNING\n");
    assertThat(cloud.jobs().all()).hasSize(before + 1);
  }

  @Test
  void keepsTheLinkThatEnablesTheApi() {
    String link =
        "https://console.developers.google.com/apis/api/dataflow.googleapis.com/overview?project=aviary";
    cloud
        .jobs()
        .refuseNext(
            403,
            "Dataflow API has not been used in project aviary before or it is disabled. Enable it by visiting "
                + link
                + " then retry.");
    assertThat(prompt.type("submit(p.apply(Create.of(1)), cloud);"))
        .containsOnlyOnce(link)
        .doesNotContain("\tat ");
  }

  @Test
  void aRetryNeverStartsASecondJob() {
    int before = cloud.jobs().all().size();
    cloud.jobs().refuseNext(429, "Quota exceeded.");
    cloud.jobs().loseNextAnswer(503);
    assertThat(prompt.type("System.out.println(submit(p.apply(Create.of(1)), cloud).id());"))
        .endsWith(lastId() + "\n");
    assertThat(cloud.jobs().all()).hasSize(before + 1);
  }

  @Test
  void submittingAgainFindsAJobWhoseStartWasNotConfirmed() {
    int before = cloud.jobs().all().size();
    cloud.jobs().loseNextAnswer(409);
    cloud.jobs().setListable(false);
    String first = prompt.type("var one = p.apply(Create.of(1));\nsubmit(one, cloud);");
    cloud.jobs().setListable(true);
    assertThat(first).contains("has not said whether the job");
    assertThat(prompt.type("submit(one, cloud);")).contains("nothing more was sent");
    assertThat(cloud.jobs().all()).hasSize(before + 1);
  }

  @Test
  void aFailedJobGivesItsErrorAndEveryPageOfMessages() {
    prompt.type("var job = submit(p.apply(\"Doomed\", Create.of(1)), cloud);");
    List.of("one", "two", "three", "four")
        .forEach(text -> cloud.jobs().say(lastId(), "BASIC", text));
    assertThat(prompt.type("job.getState(); job.show();"))
        .containsPattern("state +RUNNING")
        .containsSubsequence(" one", " two", " three", " four");
    cloud
        .jobs()
        .say(
            lastId(),
            "ERROR",
            "java.lang.RuntimeException: wrapped\n\tat Worker.run(Worker.java:1)\nCaused by: java.lang.ArithmeticException: / by zero\n");
    cloud.jobs().end(lastId(), "FAILED");
    assertThat(prompt.type("job.watch();"))
        .contains("Doomed", "FAILED on Dataflow.\n  ArithmeticException: / by zero");
    assertThat(prompt.type("System.out.println(job.messages().size());")).isEqualTo("5\n");
    assertThat(prompt.type("lastError();")).contains("Worker.run");
  }

  @Test
  void aJobThatEndsWithoutItsRowsNeverLooksComplete() throws Exception {
    int before = cloud.jobs().all().size();
    prompt.press("System.out.println(\"rows \" + collect(p.apply(Create.of(1)), cloud));\n");
    cloud.jobs().end(awaitJob(before).path("id").asText(), "DONE");
    assertThat(prompt.type("")).contains("its rows did not all come back").doesNotContain("rows [");
  }

  @Test
  void anInterruptedLookIsCancelledOnceItsPendingJobStartsAndLeavesNoFiles() throws Exception {
    int refused = cloud.jobs().refusedStops();
    cloud.jobs().setHeld(true);
    try {
      assertThat(prompt.type(interrupted("show(p.apply(Create.of(1)), cloud);")))
          .contains("Cancelling the job");
      await(() -> cloud.jobs().refusedStops() > refused + 1);
      String graph = last().at("/environment/sdkPipelineOptions/options/pipelineUrl").asText();
      Matcher rows =
          Pattern.compile("gs://nest/temp/beamlab-look-[-0-9a-f]{36}/").matcher(text(graph));
      assertThat(rows.find()).isTrue();
      cloud.storage().put(rows.group() + ".temp-beam-1/part", new byte[1]);
    } finally {
      cloud.jobs().setHeld(false);
    }
    await(() -> last().path("currentState").asText().equals("JOB_STATE_CANCELLED"));
    assertThat(cloud.storage().list("gs://nest/temp/beamlab-look")).isEmpty();
  }

  @Test
  void aCancelWaitsForAPendingJob() {
    assertThat(prompt.type("var job = submit(p.apply(Create.of(1)), cloud); job.drain();"))
        .contains("Only streaming");
    cloud.jobs().end(lastId(), "PENDING");
    cloud.jobs().setHeld(true);
    try {
      prompt.press("job.cancel();\n");
      prompt.readUntil(line -> line.contains("cannot cancel a job that is PENDING"));
    } finally {
      cloud.jobs().setHeld(false);
    }
    assertThat(prompt.type("System.out.println(job.getState());")).isEqualTo("CANCELLED\n");
  }

  @Test
  void listsDrainsAndSaysSoWhenAWaitIsInterrupted() {
    prompt.type("var job = submit(p.apply(\"Ticks\", GenerateSequence.from(0)), cloud);");
    assertThat(prompt.type(interrupted("job.waitUntilFinish();")))
        .containsPattern(
            "ticks-\\S+ is still running on Dataflow. To stop it:\n  jobs\\(\\).get\\(\"ticks-");
    assertThat(prompt.type("job.getState(); jobs(cloud).get(job.name()).drain();"))
        .containsPattern("ticks-\\S+ +RUNNING");
    assertThat(prompt.type("jobs();")).containsPattern("ticks-\\S+ +DRAINED");
  }

  @Test
  void stockJshellListsAllThatIsMissingAndSendsNothingOfItsDirectory() throws Exception {
    Files.writeString(dir.resolve("diary.txt"), "private");
    // Naming a file that is not there ends the search for credentials before it reaches a network.
    try (Prompt stock =
        session(
            Prompt.Host.STOCK,
            Map.of(
                "GOOGLE_APPLICATION_CREDENTIALS",
                dir.resolve("none").toString(),
                "CLOUDSDK_CONFIG",
                dir.toString()))) {
      assertThat(
              stock.type(
                  "Pipeline.create(PipelineOptionsFactory.fromArgs(Arrays.stream(cloud).filter(a -> !a.contains(\"credential\")).toArray(String[]::new)).create());"))
          .contains(
              "--project=ID, or set PROJECT",
              "or set REGION",
              "or set BUCKET",
              "gcloud auth application-default login");
      stock.type(
          "submit(Pipeline.create().apply(Create.of(1)), with(\"--project=aviary\", \"--region=europe-west1\", \"--tempLocation=gs://nest/temp\")).cancel();");
      assertThat(Workers.staged(last())).isNotEmpty().noneMatch(file -> file.contains("/session-"));
    }
  }

  private static Prompt session(Prompt.Host host, Map<String, String> environment) {
    ProcessBuilder builder = Prompt.process(dir, host.command());
    builder
        .environment()
        .keySet()
        .removeAll(
            List.of("PROJECT", "REGION", "BUCKET", "BEAMLAB_WITH", "CLOUDSDK_COMPUTE_REGION"));
    builder.environment().putAll(environment);
    Prompt session = new Prompt(builder);
    session.type(
        "String[] cloud = {\""
            + String.join("\", \"", cloud.args())
            + "\"};\n"
            + "String[] with(String... more) { return Stream.of(cloud, more).flatMap(Arrays::stream).toArray(String[]::new); }");
    return session;
  }

  /** A snippet that interrupts this statement once it waits for a job. */
  private static String interrupted(String statement) {
    return "{ Thread waiting = Thread.currentThread(); new Thread(() -> { while (Arrays.stream(waiting.getStackTrace()).noneMatch(f -> f.getMethodName().equals(\"pause\"))) java.util.concurrent.locks.LockSupport.parkNanos(20_000_000); waiting.interrupt(); }).start(); try { "
        + statement
        + " } finally { Thread.interrupted(); } }";
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    for (int polls = 0; !condition.getAsBoolean(); polls++) {
      assertThat(polls).isLessThan(900);
      Thread.sleep(100);
    }
  }

  private static String keep(String condition) {
    return prompt.type("submit(words.apply(\"Keep\", Filter.by(s -> " + condition + ")), cloud);");
  }

  private static List<String> jarsUploadedBy(String source) {
    int before = cloud.storage().uploaded().size();
    assertThat(prompt.type(source)).contains("SUBMITTED");
    return cloud.storage().uploaded().stream()
        .skip(before)
        .filter(file -> file.endsWith(".jar"))
        .toList();
  }

  private static JsonNode awaitJob(int before) throws InterruptedException {
    for (int polls = 0; cloud.jobs().all().size() == before; polls++) {
      if (polls == 900) {
        throw new AssertionError("No job came: " + prompt.type(""));
      }
      Thread.sleep(100);
    }
    return last();
  }

  private static JsonNode last() {
    List<JsonNode> jobs = cloud.jobs().all();
    return jobs.get(jobs.size() - 1);
  }

  private static String lastId() {
    return last().path("id").asText();
  }

  private static String text(String path) {
    return new String(cloud.storage().get(path), UTF_8);
  }
}
