package dev.beamlab.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code export}, in one kernel. */
class ExportIT {
  @TempDir static Path directory;
  private static Jupyter kernel;

  @BeforeAll
  static void start() throws IOException {
    kernel = new Jupyter(Files.createDirectory(directory.resolve("session")), "");
    kernel.run("var q = Pipeline.create(); var nums = q.apply(Create.of(1, 2, 3));");
  }

  @AfterAll
  static void stop() throws IOException {
    kernel.close();
  }

  @Test
  void aMessySessionBecomesAProjectThatPassesItsTestAndGivesTheSameResult() throws Exception {
    Path session = directory.resolve("session");
    Files.writeString(session.resolve("a.txt"), "the owl and the finch\nan owl\n");
    Files.writeString(session.resolve("b.txt"), "a wren and an owl\n");
    Files.writeString(
        session.resolve("tag.avsc"),
        """
        {"type": "record", "name": "Tag", "fields": [{"name": "text", "type": "string"}]}""");
    Files.writeString(
        session.resolve("size.proto"),
        "syntax = \"proto3\"; package birds; message Letters { int32 count = 1; }");
    Path source = Files.createDirectories(session.resolve("shout")).resolve("Shout.java");
    Files.writeString(
        source,
        "package shout; public class Shout { public static String of(String s) { return s + \"!\"; } }");
    ToolProvider.findFirst("javac")
        .orElseThrow()
        .run(
            System.out,
            System.err,
            "--release",
            "17",
            "-d",
            session + "/classes",
            source.toString());
    kernel.run(
        """
        %classpath classes
        avro("tag.avsc"); protobuf("size.proto");
        String password = "hunter2";
        interface Mine extends PipelineOptions { String getMark(); void setMark(String mark); }
        var options = PipelineOptionsFactory.as(Mine.class);
        options.setMark(": ");
        var p = Pipeline.create(options);
        record Description(String text, int length) {}
        record Unused(int x) {}
        int limit = 9;
        var stop = new ArrayList<String>();
        stop.add("the");
        System.out.println(stop + password);
        void more(List<String> list) { list.add("and"); }
        more(stop);
        String clean(String s) { return "old"; }
        class Split extends DoFn<String, Description> {
          @ProcessElement public void split(@Element String line, OutputReceiver<Description> out) {
            for (String w : line.split(" ")) if (!stop.contains(w)) out.output(new Description(clean(w), w.length()));
          }
        }
        PCollection<String> read(String file) { var lines = p.apply(file, TextIO.read().from(file)); show(lines); return lines; }
        var parts = new ArrayList<PCollection<String>>();
        for (String file : List.of("a.txt", "b.txt")) { System.out.println(password); parts.add(read(file)); }
        var word = cache(PCollectionList.of(parts).apply(Flatten.pCollections()).apply(ParDo.of(new Split())));
        word.apply("Aside", Count.globally());""");
    String cell =
        """
        var kept = word.apply(Filter.by(word -> word.length() %s limit));
        Function<KV<Description, Long>, String> line = kv -> new Tag(kv.getKey().text()).getText() + mark
            + birds.Size.Letters.newBuilder().setCount(kv.getValue().intValue()).build().getCount();
        var lines = kept.apply(Count.perElement()).apply(MapElements.into(TypeDescriptors.strings()).via(kv -> line.apply(kv)));
        var out = lines.apply(TextIO.write().to("out/counts").withoutSharding());""";
    kernel.run("String mark = options.getMark();");
    kernel.cell("count", cell.formatted("<"));
    kernel.cell("count", cell.formatted(">"));
    kernel.run(
        """
        int limit = 2;
        String clean(String s) { return shout.Shout.of(s); }
        run(out);""");
    List<String> wanted = Files.readAllLines(session.resolve("out/counts"));
    assertThat(wanted).containsExactlyInAnyOrder("owl!: 3", "finch!: 1", "wren!: 1");

    assertThat(
            kernel.run(
                "export(\"../bird-count\", \"com.acme\", out, kept.apply(Count.globally()));"))
        .contains("--limit", "--inputB", "--mark", "gives the session's result", "every element");
    Path project = directory.resolve("bird-count");
    try (Stream<Path> files = Files.walk(project)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(new String(Files.readAllBytes(file), UTF_8)).doesNotContain("hunter2");
      }
    }
    assertThat(project.resolve("src/main/java/com/acme/BirdCount.java"))
        .content()
        .contains("Coders.register(", "more(stop);", "@Default.Integer(2)")
        .doesNotContain("Unused", "Aside", "\"old\"", "< limit", "show(", "cache(", ".*;", "$");
    assertThat(project.resolve("src/test/java/com/acme/BirdCountTest.java"))
        .content()
        .contains("PAssert", "\"finch!: 1\", \"owl!: 3\", \"wren!: 1\"");
    assertThat(project.resolve("src/main/avro/tag.avsc")).exists();

    // As a mirror of everything would, this one hides any repository in the project.
    Path settings =
        Files.writeString(
            directory.resolve("settings.xml"),
            "<settings><mirrors><mirror><id>empty</id><mirrorOf>*,!central</mirrorOf><url>%s</url></mirror></mirrors></settings>"
                .formatted(directory.resolve("empty").toUri()));
    Process maven =
        Prompt.process(
                project,
                List.of("mvn", "-B", "-ntp", "-gs", settings.toString(), "test", "exec:java"))
            .start();
    String log = new String(maven.getInputStream().readAllBytes(), UTF_8);
    assertThat(maven.waitFor()).as(log).isZero();
    assertThat(log).contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0", "\n5\n");
    assertThat(Files.readAllLines(project.resolve("out/counts")))
        .containsExactlyInAnyOrderElementsOf(wanted);

    assertThat(kernel.fail("export(\"../other\", \"my-jobs\", out);"))
        .contains("name of a job's package");
    assertThat(kernel.fail("export(\"../bird-count\", out);")).contains("never overwrites");
  }

  @Test
  void keepsTheSessionsValuesOfWhatCannotBeComputedAgain() {
    String report =
        kernel.run(
            """
            long began = System.nanoTime();
            var names = new HashMap<Integer, String>();
            names.put(1, "one");
            record Label(int n) { String text() { return names.get(n) + began; } }
            Files.writeString(Path.of(scratch("in.txt")), "1\\n");
            var labels = q.apply(TextIO.read().from(scratch("in.txt")))
                .apply(MapElements.into(TypeDescriptors.strings()).via(n -> new Label(Integer.parseInt(n)).text()));
            export("../labels", labels);""");
    assertThat(report).contains("began is fixed", "gives the session's result");
    assertThat(directory.resolve("labels/src/main/java/job/Labels.java"))
        .content()
        .contains("static final long began = ", "names.put(1, \"one\");", "\"scratch/in.txt\"")
        .doesNotContain("nanoTime", "writeString");
    assertThat(directory.resolve("labels/scratch/in.txt")).hasContent("1");
  }
}
