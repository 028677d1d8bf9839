package dev.beamlab.export;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The project's test. */
record TestClass(JobClass job, Expectations expected) {
  private static final int MOST_IN_SOURCE = 30;

  /** Adds it to the project, with its data. */
  void addTo(Project project) {
    Naming naming = job.naming();
    expected.samples().files().forEach(project::add);
    boolean data = !expected.lines().isEmpty();
    String body = job.callOfBuild(true) + (data ? assertions(project) : steps());
    String imports =
        Stream.of(
                "static org.junit.jupiter.api.Assertions.assertEquals",
                "dev.beamlab.library.Coders",
                "dev.beamlab.library.DryRun",
                "java.nio.file.Files",
                "java.nio.file.Path",
                "java.util.List",
                "org.apache.beam.sdk.Pipeline",
                "org.apache.beam.sdk.testing.PAssert",
                "org.junit.jupiter.api.Test")
            .filter(
                name ->
                    name.matches(".*(Coders|Pipeline|Test)")
                        || body.matches("(?s)(.*\\W)?" + name.replaceAll(".*\\.", "") + "[.(].*"))
            .map(name -> "import " + name + (name.startsWith("static") ? ";\n\n" : ";\n"))
            .collect(Collectors.joining());
    String source =
        Templates.fill(
            "JobTest.java",
            Map.of(
                "package",
                naming.packageName(),
                "imports",
                imports,
                "job",
                naming.job(),
                "parse",
                naming.parse(),
                "about",
                data
                    ? "Runs every step but the writes."
                    : "Builds the pipeline, and reads nothing.",
                "name",
                data ? "givesTheExpectedResult" : "appliesItsSteps",
                "args",
                literals(JobOptions.arguments(expected.samples().options())),
                "body",
                body));
    project.add(
        "src/test/java/" + naming.packageName() + "/" + naming.job() + "Test.java",
        Compilation.format(source));
  }

  /** What the test does, in a sentence. */
  String about() {
    if (expected.lines().isEmpty()) {
      return "The test only builds the pipeline and checks its steps: add a PAssert on data of your own.";
    }
    Samples samples = expected.samples();
    return "The test checks "
        + (expected.exact()
            ? "every element"
            : "only the number of elements, as they vary from run to run")
        + (samples.files().isEmpty()
            ? "."
            : ", on "
                + (samples.cut() ? "the first lines" : "a copy")
                + " of the input in src/test/resources.");
  }

  private String assertions(Project project) {
    StringBuilder takes = new StringBuilder();
    StringBuilder checks = new StringBuilder();
    Names names = new Names(List.of("options", "pipeline", "results"));
    Names files = new Names(List.of());
    expected
        .lines()
        .forEach(
            (output, lines) -> {
              String collection;
              if (output.isWrite()) {
                collection = names.fresh("written");
                String write = Objects.requireNonNull(expected.writes().get(output.step()));
                takes.append(
                    "var %s = DryRun.inputOf(pipeline, %s);\n"
                        .formatted(collection, Names.literal(write)));
              } else {
                collection = job.result(Objects.requireNonNull(job.call().results().get(output)));
              }
              checks.append(
                  "PAssert.that(DryRun.asText(%s)).%s;\n"
                      .formatted(collection, claim(lines, files, project)));
            });
    if (!expected.writes().isEmpty()) {
      takes.append("DryRun.skip(pipeline, %s);\n".formatted(literals(expected.writes().values())));
    }
    return takes + "\n" + checks + "\npipeline.run().waitUntilFinish();";
  }

  private String claim(List<String> lines, Names files, Project project) {
    if (!expected.exact()) {
      return "satisfies(DryRun.number(" + lines.size() + "))";
    } else if (lines.isEmpty()) {
      return "empty()";
    } else if (lines.size() <= MOST_IN_SOURCE
        && lines.stream().allMatch(line -> line.length() < 1000)) {
      return "containsInAnyOrder(" + literals(lines) + ")";
    }
    String path = "src/test/resources/" + files.fresh("expected") + ".txt";
    project.add(path, String.join("\n", lines) + "\n");
    return "satisfies(DryRun.areExactly(Files.readAllLines(Path.of(" + Names.literal(path) + "))))";
  }

  private String steps() {
    return "assertEquals(List.of(" + literals(expected.steps()) + "), DryRun.steps(pipeline));";
  }

  private static String literals(Collection<String> texts) {
    return texts.stream().map(Names::literal).collect(Collectors.joining(", "));
  }
}
