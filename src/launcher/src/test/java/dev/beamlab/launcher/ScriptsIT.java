package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.beamlab.session.Kit;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code beamlab run}: a program means what it means in Java. */
class ScriptsIT {
  private record Ran(int status, String output) {}

  private static final String MEMBERS =
      """
      static void etl(Pipeline p, String file) { p.apply("Read", Create.of(file.substring(file.lastIndexOf('/')))).apply("Write", TextIO.write().to(file).withoutSharding()); }
      static PCollection<String> loud(PCollection<String> in) { return in.apply("Loud", MapElements.into(TypeDescriptors.strings()).via(s -> s + "!")); }
      static void steps(Pipeline p, String file) throws Exception { var names = new ArrayList<String>(); p.traverseTopologically(new Pipeline.PipelineVisitor.Defaults() { @Override public CompositeBehavior enterCompositeTransform(org.apache.beam.sdk.runners.TransformHierarchy.Node node) { if (node.isRootNode()) return CompositeBehavior.ENTER_TRANSFORM; names.add(node.getFullName().replaceAll("\\\\$.*", "")); return CompositeBehavior.DO_NOT_ENTER_TRANSFORM; } }); Files.write(Path.of(file), names); }
      """;

  @TempDir Path directory;

  @Test
  void generatedScriptsAndNotebooksBuildWhatMainDoes() throws Exception {
    Random random = new Random(Integer.getInteger("seed", 1));
    List<String> lines = new ArrayList<>();
    for (int program = 0; program < Integer.getInteger("seeds", 2); program++) {
      lines.addAll(program(random, program));
    }
    String body = String.join("\n", lines);
    Files.writeString(directory.resolve("job.jsh"), MEMBERS + "String dir = \"script/\";\n" + body);
    notebook(
        "job.ipynb",
        Stream.concat(Stream.of(MEMBERS + "String dir = \"cells/\";"), lines.stream()).toList());
    String imports =
        Kit.imports().replaceAll("(?m)^import static dev.*$", "")
            + "import java.nio.file.*; import java.util.*;";
    Files.writeString(
        directory.resolve("Job.java"),
        "%s public class Job { %s public static void main(String[] a) throws Exception { String dir = \"main/\"; %s } }"
            .formatted(imports, MEMBERS, body));
    for (String each : List.of("script", "cells", "main")) {
      Files.createDirectory(directory.resolve(each));
    }
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String beam =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.contains("overlay"))
            .collect(Collectors.joining(File.pathSeparator));

    for (Ran ran :
        List.of(
            run("job.jsh"),
            run("job.ipynb"),
            process(List.of(java, Prompt.QUICK, "-cp", beam, "Job.java")))) {
      assertThat(ran.status()).as(ran.output()).isZero();
      assertThat(ran.output()).doesNotContain("Replaced", "Rebuilt");
    }
    assertThat(files("main"))
        .hasSizeGreaterThan(8)
        .isEqualTo(files("script"))
        .isEqualTo(files("cells"));
  }

  @Test
  void aFailingAssertionIsNotReplacedByALaterOne() throws Exception {
    Files.writeString(
        directory.resolve("check.jsh"),
        """
        var p = Pipeline.create();
        var words = p.apply(Create.of("owl"));
        var want = List.of("wrong");
        PAssert.that(words).containsInAnyOrder(want);
        want = List.of("owl");
        PAssert.that(words).containsInAnyOrder(want);
        p.run().waitUntilFinish();
        """);

    Ran ran = run("check.jsh");

    assertThat(ran.status()).isEqualTo(1);
    assertThat(ran.output()).contains("wrong", "stopped at line 7");
  }

  @Test
  void setOverridesLiteralsInScriptsAndNotebooks() throws Exception {
    List<String> cells =
        List.of("String month = \"jan\"; var top = 3L;", "System.out.println(month + (top + 1));");
    Files.write(directory.resolve("job.jsh"), cells);
    notebook("job.ipynb", cells);

    for (String file : List.of("job.jsh", "job.ipynb")) {
      assertThat(run(file, "--set", "month=a=\"b\"", "--set", "top=-8"))
          .isEqualTo(new Ran(0, "a=\"b\"-7\n"));
    }
    Ran wrong = run("job.ipynb", "--set", "top=many");
    assertThat(wrong.status()).isEqualTo(2);
    assertThat(wrong.output())
        .contains("\"many\" is no long", "String month = \"jan\"")
        .doesNotContain("jan4");
  }

  /** It repeats names, whole statements and calls, as a program that is written by copying does. */
  private static List<String> program(Random random, int id) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "var p# = Pipeline.create(PipelineOptionsFactory.fromArgs(\"--runner=FusedRunner\").create());",
                "String path# = \"\";",
                "var x# = p#.apply(\"Load\", Create.of(\"a\"));",
                "var want# = List.of(\"a\");",
                "var first# = x#;"));
    for (int i = 0; i < 14; i++) {
      String file = "dir + \"#-" + i + "\"";
      switch (random.nextInt(8)) {
        case 0 -> lines.add("etl(p#, " + file + ");");
        case 1 -> lines.addAll(List.of("path# = " + file + ";", "etl(p#, path#);"));
        case 2, 3 ->
            lines.addAll(
                List.of(
                    "path# = " + file + ";",
                    "x#.apply(\"Save\", TextIO.write().to(path#).withoutSharding());"));
        case 4 -> lines.add("x# = loud(x#);");
        case 5 -> lines.add("x# = p#.apply(\"Load\", Create.of(\"b" + i + "\"));");
        case 6 -> lines.add("PAssert.that(first#).containsInAnyOrder(want#);");
        default -> lines.add("loud(first#);");
      }
    }
    lines.add("steps(p#, dir + \"#-steps\"); p#.run().waitUntilFinish();");
    lines.replaceAll(line -> line.replace("#", "" + id));
    return lines;
  }

  private void notebook(String file, List<String> cells) throws IOException {
    Object json = cells.stream().map(it -> Map.of("cell_type", "code", "source", it)).toList();
    new ObjectMapper().writeValue(directory.resolve(file).toFile(), Map.of("cells", json));
  }

  private Map<String, String> files(String folder) throws IOException {
    Map<String, String> files = new TreeMap<>();
    for (File file : directory.resolve(folder).toFile().listFiles(File::isFile)) {
      files.put(file.getName(), Files.readString(file.toPath()));
    }
    return files;
  }

  private Ran run(String... arguments) throws Exception {
    Stream<String> command = Stream.of(Prompt.HOME.resolve("beamlab").toString(), "run");
    return process(Stream.concat(command, Stream.of(arguments)).toList());
  }

  private Ran process(List<String> command) throws Exception {
    Process process = Prompt.process(directory, command).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Ran(process.waitFor(), output);
  }
}
