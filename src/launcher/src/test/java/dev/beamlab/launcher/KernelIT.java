package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beamlab.kernel.client.Exchange;
import dev.beamlab.kernel.client.KernelClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernel, over real sockets. */
class KernelIT {
  @TempDir static Path directory;
  private static Jupyter kernel;
  private static KernelClient client;

  @BeforeAll
  static void start() throws IOException {
    kernel = new Jupyter(directory, "-Xmx512m");
    client = kernel.client;
    kernel.run("var kept = \"still here\";");
  }

  @AfterAll
  static void shutsDownWhenAsked() throws Exception {
    try {
      Exchange bye = client.ask("control", "shutdown_request", Map.of("restart", false));
      assertThat(bye.status()).isEqualTo("ok");
      assertThat(client.process().waitFor(30, TimeUnit.SECONDS)).isTrue();
      assertThat(client.process().exitValue()).isZero();
    } finally {
      kernel.close();
    }
  }

  @Test
  void anErrorInAnEditedMethodQuotesItsLatestLine() {
    kernel.run("int share(int n) { return 10 / n; }");
    kernel.run("int share(int n) { return 20 / n; }");
    assertThat(kernel.fail("share(0)")).contains("20 / n").doesNotContain("10 / n");
  }

  @Test
  void compileErrorsAboutBeamAreShortAndSayWhatToDo() {
    kernel.run("var flock = Pipeline.create().apply(Create.of(\"owl\"));");
    assertThat(kernel.fail("flock.apply(\"Add\", Sum.integersPerKey())"))
        .contains("does not fit", "the input is PCollection<String>", "Give each a key")
        .doesNotContain("org.apache");
    assertThat(kernel.fail("flock.apply(new DoFn<String, String>() {})")).contains("ParDo.of(");
    assertThat(kernel.fail("flock.size()")).contains("collect(pc)");
    assertThat(kernel.fail("org.joda.time.Duration none = java.time.Duration.ZERO;"))
        .contains("java.time.Duration cannot be converted to org.joda.time.Duration");
    assertThat(kernel.fail("var bad = flock.apply(ParDo.of(new DoFn<String, String>() {}));"))
        .contains("this DoFn")
        .doesNotContain("JShell");
  }

  @Test
  void showsOnlyTheLastExpressionOfACell() {
    Exchange cell =
        client.run("int a = 6; a + 1;\nint twice(int n) { return 2 * n; }\ntwice(a) // done");
    assertThat(cell.messages())
        .extracting(Exchange.Message::type)
        .containsSubsequence("status", "execute_input", "execute_result", "status");
    assertThat(cell.text()).isEqualTo("12");
    assertThat(kernel.run("a = 7")).isEmpty();
    assertThat(kernel.run("if (a > 9) {\n  printf(\"big\");\n}\nelse {\n  printf(\"small\");\n}"))
        .isEqualTo("small");
    assertThat(kernel.run("new int[][] {{1, 2}}")).isEqualTo("[[1, 2]]");
    assertThat(kernel.run("// nothing")).isEmpty();
  }

  @Test
  void pointsAtTheLineAndColumnOfACompileError() {
    assertThat(kernel.fail("int fine = 1;\n\nint b = 2; int c = \"three\";\nprintf(\"not run\");"))
        .isEqualTo(
            """
            cell N, line 3, column 20: incompatible types: String cannot be converted to int
              int b = 2; int c = "three";
                                 ^""");
    assertThat(kernel.fail("int open = 1;\nif (open > 0) {")).startsWith("cell N, line 2, column");
    assertThat(kernel.fail("PubsubIO.readStrings()"))
        .endsWith("import org.apache.beam.sdk.io.gcp.pubsub.PubsubIO;");
    assertThat(kernel.fail("show(absent);")).startsWith("cell N, line 1, column 6: cannot find");
    assertThat(kernel.fail("int none = 0;\nshow(null, 1 / none);")).contains("line 2:   show(null");
    assertThat(kernel.fail("/vars")).contains("%vars");
  }

  @Test
  void compilesAgainstEveryJarOfTheKit() {
    assertThat(kernel.run("import io.grpc.Status;\nStatus.OK.getCode()")).isEqualTo("OK");
  }

  @Test
  void aCellsImportReplacesTheKits() {
    assertThat(kernel.run("Instant.class")).isEqualTo("class org.joda.time.Instant");
    assertThat(kernel.run("import java.time.Instant;\nInstant.class"))
        .isEqualTo("class java.time.Instant");
    assertThat(kernel.run("import java.io.*;\nCount.class.getSimpleName()")).isEqualTo("Count");
  }

  @Test
  void namesADeclarationThatCannotBeUsedYet() {
    assertThat(kernel.run("int early() { return late(); }\nint late() { return 1; }")).isEmpty();
    assertThat(kernel.run("\nint lonely() { return absent(); }"))
        .contains("line 2: lonely cannot be used until these are declared: method absent()");
    assertThat(kernel.fail("lonely()")).contains("absent()");
  }

  @Test
  void keepsCausesAndNamesTheCellOfEachFrame() {
    int defined =
        client
            .run(
                "// a helper\nvoid boom() {\n  throw new IllegalStateException(\"outer\", new IOException(\"inner\"));\n}")
            .reply()
            .path("execution_count")
            .asInt();
    Exchange failed = client.run("int z = 0;\nboom();");
    assertThat(failed.reply().path("ename").asText()).isEqualTo("IllegalStateException");
    assertThat(failed.text())
        .startsWith("IllegalStateException: outer\ncaused by IOException: inner\n")
        .contains("at boom, cell " + defined + ", line 3:   throw new")
        .contains("at cell " + (defined + 1) + ", line 2:   boom();");
  }

  @Test
  void namesTheStepElementAndLineWhenADoFnThrows() {
    assertThat(
            kernel.fail(
                """
                var broken = Pipeline.create();
                class Parse extends DoFn<String, Integer> {
                  @ProcessElement public void process(@Element String word, OutputReceiver<Integer> out) {
                    out.output(100 / (word.length() - 3));
                  }
                }
                show(broken.apply(Create.of("owl")).apply("Parse", ParDo.of(new Parse())));"""))
        .startsWith("Step \"Parse\" failed on element \"owl\"")
        .contains("at Parse.process, cell N, line 4:   out.output(100 / (word.length() - 3));");
  }

  @Test
  void drawsViewsAsHtmlWithAPlainTwin() {
    JsonNode table =
        client
            .run("var tags = Pipeline.create().apply(Create.of(\"<b>owl</b>\")); show(tags)")
            .all("display_data")
            .get(0)
            .path("data");
    assertThat(table.path("text/html").asText()).contains("&lt;b&gt;owl").doesNotContain("<b>owl");
    assertThat(table.path("text/plain").asText()).contains("<b>owl</b>");
    assertThat(client.run("tags").all("execute_result").get(0).at("/data/text~1html").asText())
        .contains("StringUtf8Coder");
  }

  @Test
  void aCellThatRunsAgainReplacesItsStepsAndNoOtherCells() throws IOException {
    kernel.cell("source", "var q = Pipeline.create(); var birds = q.apply(Create.of(\"owl\"));");
    String write = "birds.apply(TextIO.write().to(\"%s\").withoutSharding());";
    kernel.cell("edited", write.formatted("first.txt"));
    assertThat(kernel.cell("other", write.formatted("other.txt"))).doesNotContain("Replaced");
    assertThat(kernel.cell("edited", write.formatted("second.txt"))).contains("Replaced step");
    kernel.cell("emptied", write.formatted("emptied.txt"));
    assertThat(kernel.cell("emptied", "// not now")).contains("no longer applies");
    kernel.run("q.run().waitUntilFinish()");
    assertThat(directory.resolve("first.txt")).doesNotExist();
    assertThat(directory.resolve("emptied.txt")).doesNotExist();
    assertThat(Files.readString(directory.resolve("second.txt"))).isEqualTo("owl\n");
    assertThat(Files.readString(directory.resolve("other.txt"))).isEqualTo("owl\n");
  }

  @Test
  void aLookRunsTodaysCodeAndRebuildsWhatIsBuiltOnAnOldStep() {
    String upper =
        "var loud = words.apply(MapElements.into(TypeDescriptors.strings()).via(w -> shout(w) + \"%s\"));";
    kernel.cell("a", "var words = Pipeline.create().apply(Create.of(\"owl\"));");
    kernel.cell("b", "String shout(String w) { return w.toUpperCase(); }");
    kernel.cell("c", upper.formatted("!"));
    kernel.cell("d", "var counted = loud.apply(Count.perElement());");
    kernel.cell("b", "String shout(String w) { return w + w; }");
    assertThat(kernel.run("collect(loud)")).isEqualTo("[owlowl!]");
    kernel.cell("c", upper.formatted("?"));
    assertThat(kernel.run("collect(loud)")).isEqualTo("[owlowl?]");
    assertThat(kernel.run("collect(counted)"))
        .isEqualTo("Rebuilt \"Count.PerElement\".\n[KV{owlowl?, 1}]");
  }

  @Test
  void withNoCellIdsEachSnippetStandsForItself() {
    kernel.run("var numbers = Pipeline.create().apply(Create.of(1, 2));");
    assertThat(kernel.run("var sum = numbers.apply(Sum.integersGlobally());")).isEmpty();
    assertThat(kernel.run("var most = numbers.apply(Max.integersGlobally());")).isEmpty();
    assertThat(kernel.run("var sum = numbers.apply(Sum.integersGlobally());")).contains("Replaced");
    assertThat(kernel.run("collect(most)")).isEqualTo("[2]");
  }

  @Test
  void printsFromAThreadReachItsOwnCellAfterThatHasEnded() {
    Exchange first =
        client.run(
            """
            var gate = new CountDownLatch(1);
            var pool = Executors.newSingleThreadExecutor();
            var late = pool.submit(() -> {
              gate.await();
              System.out.println("late");
              org.slf4j.LoggerFactory.getLogger("birds").warn("logged");
              return 0;
            });""");
    assertThat(kernel.run("gate.countDown(); late.get(); printf(\"second\");")).isEqualTo("second");
    assertThat(first.text()).startsWith("late\n").contains("WARN birds - logged");
    assertThat(kernel.run("pool.submit(() -> printf(\"third\")).get(); pool.shutdown();"))
        .isEqualTo("third");
  }

  @Test
  void printsKeepTheirOrderAndComeInBatches() {
    Exchange cell = client.run("for (int i = 0; i < 5000; i++) System.out.println(\"é\" + i);");
    assertThat(cell.text())
        .isEqualTo(
            IntStream.range(0, 5000).mapToObj(i -> "é" + i + "\n").collect(Collectors.joining()));
    assertThat(cell.all("stream")).hasSizeLessThan(250);
    assertThat(
            kernel.run(
                "printf(\"a\"); System.err.print(\"b\"); display(\"c\"); System.out.close(); printf(\"d\");"))
        .isEqualTo("abcd");
  }

  @Test
  void cutsAMillionLinesShort() {
    String shown = kernel.run("for (int i = 1; i <= 1_000_000; i++) System.out.println(i);");
    assertThat(shown.lines().count()).isLessThan(10_100);
    assertThat(shown)
        .contains("\n10000\n", "Output cut short", "990,000 more")
        .endsWith("\n1000000\n");
    assertThat(kernel.run("printf(\"next\")")).isEqualTo("next");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ printf(\"go\"); while (true) {} }",
        "{ printf(\"go\"); Thread.sleep(1_000_000); }",
        "{ printf(\"go\"); System.in.read(); }",
        "{ printf(\"go\"); new Semaphore(0).acquireUninterruptibly(); }",
        "collect(Pipeline.create().apply(GenerateSequence.from(0).to(1_000_000_000))"
            + ".apply(Filter.by(n -> { if (n == 0) printf(\"go\"); while (n >= 0) {} return true; })))",
        "var endless = Pipeline.create();"
            + "endless.apply(GenerateSequence.from(0)).apply(Filter.by(n -> n == 0 && System.out.printf(\"go\") == null));"
            + "endless.run().waitUntilFinish()"
      })
  void anInterruptStopsTheCellAndKeepsTheVariables(String code) {
    Exchange cell = kernel.start(code + "; printf(\"not run\");");
    client.await(() -> cell.text().contains("go") || cell.isDone());
    assertThat(client.ask("control", "interrupt_request", Map.of()).status()).isEqualTo("ok");
    assertThat(client.finish(cell).reply().path("ename").asText())
        .as(cell.text())
        .isEqualTo("Interrupted");
    assertThat(cell.text()).doesNotContain("not run");
    assertThat(kernel.run("kept")).isEqualTo("still here");
  }

  @Test
  void progressIsDrawnInPlaceAndThenRemoved() {
    Exchange cell =
        kernel.start(
            "collect(Pipeline.create().apply(GenerateSequence.from(0).to(1_000_000))"
                + ".apply(Filter.by(n -> { java.util.concurrent.locks.LockSupport.parkNanos(10_000_000); return false; })))");
    client.await(() -> !cell.all("update_display_data").isEmpty() || cell.isDone());
    client.ask("control", "interrupt_request", Map.of());
    List<JsonNode> updates = client.finish(cell).all("update_display_data");
    assertThat(cell.all("display_data")).hasSize(1);
    assertThat(updates.get(0).path("transient"))
        .isEqualTo(cell.all("display_data").get(0).path("transient"));
    assertThat(updates.get(0).at("/data/text~1plain").asText()).contains("/s");
    assertThat(updates.get(updates.size() - 1).path("data")).isEmpty();
  }

  @Test
  void survivesWhatWouldEndAProgram() {
    assertThat(kernel.fail("int deep(int n) { return deep(n + 1) + 1; } deep(0)"))
        .startsWith("StackOverflowError");
    assertThat(kernel.fail("System.exit(3)")).contains("System.exit(3)");
    assertThat(kernel.fail("IntStream.of(5).forEach(System::exit)")).contains("System.exit(5)");
    assertThat(kernel.fail("Runtime.getRuntime().halt(4)")).contains("exit(4)");
    assertThat(
            kernel.run(
                "class Bad { public String toString() { throw new AssertionError(\"no\"); } }\nvar bad = new Bad();"))
        .isEmpty();
    assertThat(kernel.fail("bad"))
        .contains("AssertionError: no", "at Bad.toString, cell N, line 1");
    assertThat(kernel.run("%vars")).contains("<toString threw AssertionError>");
    for (int time = 0; time < 2; time++) {
      kernel.run("var hoard = new ArrayList<long[]>();");
      assertThat(kernel.fail("while (true) hoard.add(new long[100_000]);"))
          .contains("OutOfMemoryError");
      assertThat(kernel.run("hoard.clear(); kept")).isEqualTo("still here");
    }
  }

  @Test
  void abortsTheCellsThatWereQueuedBehindAFailure() {
    Exchange failing = kernel.start("Thread.sleep(300); throw new IOException();");
    Exchange queued = kernel.start("printf(\"ran\")");
    assertThat(client.finish(failing).status()).isEqualTo("error");
    assertThat(client.finish(queued).status()).isEqualTo("aborted");
    assertThat(queued.text()).isEmpty();
  }

  @Test
  void aSilentRequestShowsNothingAndIsNotCounted() {
    int count = client.run("1").reply().path("execution_count").asInt();
    Map<String, ?> settings = Map.of("silent", true, "user_expressions", Map.of("it", "quiet + 1"));
    Exchange silent =
        client.finish(client.start("int quiet = 4; printf(\"x\"); 5", settings, Map.of()));
    assertThat(silent.messages())
        .extracting(Exchange.Message::type)
        .containsOnly("status", "execute_reply");
    assertThat(silent.reply().at("/user_expressions/it/data/text~1plain").asText()).isEqualTo("5");
    assertThat(silent.reply().path("execution_count").asInt()).isEqualTo(count);
  }

  @Test
  void ignoresAWronglySignedRequest() {
    Map<String, ?> content = Map.of("code", "kept = \"forged\"");
    Exchange forged = client.send("shell", "execute_request", content, Map.of(), "another key");
    assertThat(kernel.run("kept")).isEqualTo("still here");
    assertThat(forged.messages()).isEmpty();
  }

  @Test
  void readsStandardInput() {
    Exchange cell =
        kernel.start("printf(\"Name? \"); \"Hello, \" + new Scanner(System.in).nextLine()");
    client.await(() -> !cell.all("input_request").isEmpty());
    client.send("stdin", "input_reply", Map.of("value", "Zoë"), Map.of());
    assertThat(client.finish(cell).text()).isEqualTo("Name? Hello, Zoë");
    Exchange refused = client.start("System.in.read()", Map.of("allow_stdin", false), Map.of());
    assertThat(client.finish(refused).text()).contains("takes no input");
  }

  @Test
  void aSqlCellCompletesTablesColumnsAndKeywords() {
    kernel.run(
        """
        record Reach(double span) {}
        record Flier(String family, Reach reach, int order) {}
        var fliers = Pipeline.create().apply(Create.of(new Flier("owl", new Reach(1), 1)));
        var flocks = fliers.apply(WithKeys.of("k"));
        """);
    Map.ofEntries(
            Map.entry("SELECT * FROM fl", List.of("iers", "ocks")),
            Map.entry("SELECT * FROM flocks a, fli", List.of("ers")),
            Map.entry("SELECT * FROM fliers WHERE fam", List.of("ily")),
            Map.entry("SELECT * FROM flocks WHERE fam", List.<String>of()),
            Map.entry("SELECT * FROM Fliers AS f WHERE f.", List.of("family", "reach", "`order`")),
            Map.entry("SELECT * FROM fliers f WHERE f.reach.s", List.of("pan")),
            Map.entry("SELECT * FROM flocks WHERE value.f", List.of("amily")),
            Map.entry("SELECT * FROM fliers WHERE \"or", List.of("der\"")),
            Map.entry("SELECT * FROM fliers WHERE family = 'fam", List.<String>of()),
            Map.entry("SELECT * FROM fliers GRO", List.of("UP")),
            Map.entry("sele", List.of("ct")))
        .forEach(
            (query, endings) ->
                assertThat(completed("%%sql\n" + query))
                    .isEqualTo(endings.stream().map(end -> "%%sql\n" + query + end).toList()));
    assertThat(javadoc("%%sql\nSELECT f|.family FROM fliers f JOIN flocks ON true"))
        .containsSubsequence("fliers: 3 columns", "family", "STRING", "reach", "order")
        .doesNotContain("flocks");
  }

  @Test
  void completesNamesImportedOrNot() {
    assertThat(completed("Count.perEl")).containsExactly("Count.perElement");
    assertThat(completed("var fresh = \"🦉\";\nfresh.isBl"))
        .containsExactly("var fresh = \"🦉\";\nfresh.isBlank");
    assertThat(completed("show(kept.isBl")).containsExactly("show(kept.isBlank");
    assertThat(completed("PubsubI")).startsWith("org.apache.beam.sdk.io.gcp.pubsub.PubsubIO");
    assertThat(completed("MapElem")).containsExactly("MapElements");
    assertThat(completed("import org.apache.beam.sdk.io.gc"))
        .containsExactly("import org.apache.beam.sdk.io.gcp");
    assertThat(completed("%mav")).containsExactly("%maven", "%mavenRepo");
    assertThat(completed("%time kept.isBl")).containsExactly("%time kept.isBlank");
    assertThat(completed("Count.")).contains("Count.globally", "Count.perKey");
  }

  @Test
  void showsBeamsJavadocAndOurs() {
    assertThat(javadoc("Count.perEl|ement()"))
        .contains("Count.", "counts the number of occurrences");
    assertThat(javadoc("GroupByKey|")).contains("groups the values by key and windows");
    assertThat(javadoc("FixedWindows.of(Duration.standardHours(1)|"))
        .contains("half-open intervals");
    assertThat(javadoc("int n = 1;\ncollect(|")).contains("Returns every element");
    assertThat(javadoc("Joins|.inner")).contains("Joins").hasSizeGreaterThan(200);
    assertThat(javadoc("nothingAtAll|")).isEmpty();
  }

  @Test
  void tellsWhetherCodeIsComplete() {
    assertThat(
            List.of("1 + 1", "%vars", "int a = 1; for (;;) {", "var s = \"\"\"\n%x", "int a = );"))
        .map(code -> client.ask("shell", "is_complete_request", Map.of("code", code)).status())
        .containsExactly("complete", "complete", "incomplete", "incomplete", "invalid");
  }

  @Test
  void remembersCellsAndTheirValues() {
    kernel.run("40 + 2");
    Map<String, ?> tail = Map.of("hist_access_type", "tail", "n", 1, "output", true, "raw", true);
    assertThat(client.ask("shell", "history_request", tail).reply().at("/history/0/2").toString())
        .isEqualTo("[\"40 + 2\",\"42\"]");
  }

  @Test
  void hasIJavasDisplayFunctions() {
    Exchange cell =
        client.run(
            """
            var id = display("<i>3</i>", "text/html");
            updateDisplay(id, "*2*", "text/markdown");
            display(new java.awt.image.BufferedImage(1, 1, 1));""");
    assertThat(cell.all("display_data").get(0).at("/data/text~1html").asText())
        .isEqualTo("<i>3</i>");
    assertThat(cell.all("display_data").get(1).at("/data/image~1png").asText()).startsWith("iVBOR");
    assertThat(cell.all("update_display_data").get(0).at("/transient/display_id").asText())
        .isEqualTo(kernel.run("id"));
    assertThat(cell.all("execute_result")).isEmpty();
    assertThat(
            client
                .run("render(\"*a*\", \"text/markdown\")")
                .all("execute_result")
                .get(0)
                .path("data")
                .has("text/markdown"))
        .isTrue();
    assertThat(kernel.run("(int) eval(\"1 + 2\") + 3")).isEqualTo("6");
  }

  @Test
  void leavesJavasOwnPercentSignsAlone() {
    assertThat(
            kernel.run(
                "var n = 4;\nvar text = \"\"\"\n%time x\n\"\"\"; /*\n%vars */\ntext + 7\n  %n"))
        .isEqualTo("%time x\n3");
    assertThat(kernel.fail("%nonsense")).startsWith("There is no magic %nonsense.");
  }

  @Test
  void timesAndTypesAndListsVariables() {
    assertThat(kernel.run("%time var timed = 6 * 7\n%time timed"))
        .matches("(Time: .* ms, .*\n){2}42");
    assertThat(kernel.fail("%%time\nint ok = 1;\nint no = ok / 0;"))
        .contains("at cell N, line 3:   int no");
    assertThat(kernel.run("%type Pipeline.create().apply(Create.of(1)).apply(Count.perElement())"))
        .isEqualTo("PCollection<KV<Integer,Long>>\n");
    assertThat(kernel.run("%vars"))
        .containsPattern("(?m)^timed +int = 42$")
        .doesNotContainPattern("(?m)^\\$");
  }

  @Test
  void loadsScripts() throws IOException {
    Files.writeString(
        directory.resolve("two words.jsh"),
        "int loaded = 5;\nint half(int n) {\n  return 2 / n;\n}");
    assertThat(kernel.run("%load \"two words\"\nloaded")).isEqualTo("5");
    assertThat(kernel.fail("half(0)")).contains("at half, two words.jsh, line 3:   return 2 / n;");
    assertThat(kernel.fail("%load absent.jsh")).startsWith("There is no file");
  }

  /** Each completion at the end of the code, applied. */
  private static List<String> completed(String code) {
    int end = code.codePointCount(0, code.length());
    JsonNode reply =
        client.ask("shell", "complete_request", Map.of("code", code, "cursor_pos", end)).reply();
    String before =
        code.substring(0, code.offsetByCodePoints(0, reply.path("cursor_start").asInt()));
    List<String> results = new ArrayList<>();
    reply.path("matches").forEach(match -> results.add(before + match.asText()));
    return results;
  }

  /** What Shift-Tab shows with the cursor at the bar, as one line. */
  private static String javadoc(String code) {
    Map<String, ?> request = Map.of("code", code.replace("|", ""), "cursor_pos", code.indexOf('|'));
    Exchange answer = client.ask("shell", "inspect_request", request);
    assertThat(answer.status()).as(answer.reply().toString()).isEqualTo("ok");
    return answer.reply().at("/data/text~1plain").asText().replaceAll("\\s+", " ");
  }
}
