package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class FirstLessonIT extends InEveryHost {
  @Test
  void worksAsTyped() throws Exception {
    String output =
        type(
            """
            var patterns = p.apply("Read File Patterns", Create.of("/tmp/txts/*.txt", "/tmp/csvs/*.csv"));
            patterns.apply(ParDo.of(new DoFn<String, Void>() {
              @ProcessElement public void process(ProcessContext c) { System.out.println("context " + c.element()); }
            }));
            patterns.apply(ParDo.of(new DoFn<String, Void>() {
              @ProcessElement public void process(@Element String s) { System.out.println("element " + s); }
            }));
            PDone done = patterns.apply(TextIO.write().to(dir + "counts.txt").withoutSharding());
            System.out.println("same " + (done.getPipeline() == p));
            var result = p.run();
            System.out.println(result.getClass().getSimpleName() + " " + result.waitUntilFinish());
            """);
    assertThat(output.lines())
        .containsExactlyInAnyOrder(
            "same true",
            "context /tmp/txts/*.txt",
            "context /tmp/csvs/*.csv",
            "element /tmp/txts/*.txt",
            "element /tmp/csvs/*.csv",
            "Wrote 1 file:",
            "  " + dir.resolve("counts.txt"),
            "DirectPipelineResult DONE");
    assertThat(Files.readAllLines(dir.resolve("counts.txt")))
        .containsExactlyInAnyOrder("/tmp/txts/*.txt", "/tmp/csvs/*.csv");
  }

  @Test
  void typeOfGivesTheStaticType() {
    type("var counted = p.apply(Create.of(\"a\")).apply(Count.perElement());");
    assertThat(type("typeOf(\"counted\")").replace(" ", ""))
        .isEqualTo("PCollection<KV<String,Long>>\n");
    if (host == Prompt.Host.SHELL) {
      assertThat(type("typeOf(\"counted.apply(\\\"Unapplied\\\", Keys.create())\")"))
          .isEqualTo("PCollection<String>\n");
      assertThat(type("graph(p)")).doesNotContain("Unapplied");
    }
  }

  @Test
  void logLevelsChangeAfterLoggersHaveBeenUsed() {
    String lesson =
        "{ var q = Pipeline.create(); q.apply(Create.of(1)); q.run().waitUntilFinish(); }";
    assertThat(type(lesson)).isEmpty();
    try {
      for (String level : new String[] {"DEBUG", "teach"}) {
        String log = type("logLevel(\"" + level + "\");\n" + lesson);
        assertThat(log)
            .contains(
                "Creating Pipeline#", "Adding Create.Values to Pipeline#", "Running Pipeline#")
            .contains("CoderRegistry", "TransformHierarchy", "Shutting down");
        assertThat(log.contains("WatermarkManager") || log.contains("QuiescenceDriver"))
            .isEqualTo(level.equals("DEBUG"));
      }
      type("logLevel(\"QUIET\"); logLevel(\"org.apache.beam.sdk.Pipeline\", \"DEBUG\");");
      assertThat(type("Pipeline.create();")).contains("Creating Pipeline#").hasLineCount(1);
    } finally {
      type("logLevel(\"QUIET\");");
    }
    assertThat(type(lesson)).isEmpty();
    assertThat(type("logLevel(\"LOUD\")")).contains("no log level \"LOUD\"", "TRACE, DEBUG");
  }

  @Test
  void cloudRunnerAndFileSystemNeedNoSetUp() {
    assertThat(
            type(
                """
                System.out.println(PipelineOptionsFactory.fromArgs("--runner=DataflowRunner").create().getRunner().getSimpleName());
                System.out.println(FileSystems.matchNewResource("gs://bucket/a.txt", false).getScheme());
                """))
        .isEqualTo("DataflowRunner\ngs\n");
  }
}
