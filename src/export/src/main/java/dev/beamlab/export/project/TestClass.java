package dev.beamlab.export.project;

import dev.beamlab.export.check.Expectations;
import dev.beamlab.export.check.TestInputs;
import dev.beamlab.export.rewrite.FreshNames;
import dev.beamlab.export.rewrite.JobClass;
import dev.beamlab.export.rewrite.JobIdentifiers;
import dev.beamlab.export.rewrite.JobOptions;
import dev.beamlab.export.rewrite.Templates;
import dev.beamlab.export.select.JobOutput;
import dev.beamlab.export.select.Literals;
import java.util.ArrayList;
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
    JobIdentifiers naming = job.naming;
    expected.inputs().files().forEach(project::add);
    boolean data = !expected.lines().isEmpty();
    String body = job.callOfBuild(true) + (data ? assertions(project) : steps());
    String conditions = conditions();
    String imports =
        Stream.of(
                "static org.junit.jupiter.api.Assertions.assertEquals",
                "static org.junit.jupiter.api.Assumptions.assumeTrue",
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
                        || (conditions + body)
                            .matches("(?s)(.*\\W)?" + name.replaceAll(".*\\.", "") + "[.(].*"))
            .map(name -> "import " + name + (name.startsWith("static") ? ";\n\n" : ";\n"))
            .collect(Collectors.joining());
    String about =
        data ? "Runs every step but the writes." : "Builds the pipeline, and runs nothing.";
    Map<String, String> values =
        Map.ofEntries(
            Map.entry("package", job.packageName),
            Map.entry("imports", imports),
            Map.entry("job", naming.job),
            Map.entry("parse", naming.parse),
            Map.entry("about", about),
            Map.entry("name", data ? "givesTheExpectedResult" : "appliesItsSteps"),
            Map.entry("args", literals(JobOptions.arguments(expected.inputs().options()))),
            Map.entry("conditions", conditions),
            Map.entry("body", body));
    project.addJava("src/test/java/" + job.path() + "Test", Templates.fill("JobTest.java", values));
  }

  /** What the test does, and what it needs. */
  String about() {
    TestInputs inputs = expected.inputs();
    String copy = inputs.cut() ? "the first records" : "a copy";
    String on =
        inputs.files().isEmpty() ? "" : ", on " + copy + " of the input in src/test/resources";
    String what =
        expected.exact()
            ? "every element"
            : "only the number of elements, as they vary from run to run";
    List<String> needs = new ArrayList<>(expected.outside());
    needs.addAll(job.passwords.variables());
    return (expected.lines().isEmpty()
            ? "The test only builds the pipeline and checks its steps"
                + on
                + ": add a PAssert on data of your own."
            : "The test checks " + what + on + ".")
        + (needs.isEmpty()
            ? ""
            : " It is skipped where there is no " + String.join(" or no ", needs) + ".");
  }

  /** A build on another machine must not fail for what only this one has. */
  private String conditions() {
    StringBuilder conditions = new StringBuilder();
    for (String path : expected.outside()) {
      conditions.append(
          "assumeTrue(Files.exists(Path.of(%s)), \"The project has no copy of this input.\");\n"
              .formatted(Literals.of(path)));
    }
    for (String variable : job.passwords.variables()) {
      conditions.append(
          "assumeTrue(System.getenv(\"%s\") != null, \"%1$s is not set.\");\n".formatted(variable));
    }
    return conditions.toString();
  }

  private String assertions(Project project) {
    StringBuilder takes = new StringBuilder();
    StringBuilder checks = new StringBuilder();
    FreshNames names = new FreshNames(List.of("options", "pipeline", "results"));
    FreshNames files = new FreshNames(List.of());
    for (Map.Entry<JobOutput, List<String>> each : expected.lines().entrySet()) {
      JobOutput output = each.getKey();
      String collection;
      if (output.isWrite()) {
        collection = names.fresh("written");
        String write = Objects.requireNonNull(expected.writes().get(output.step()));
        takes.append(
            "var %s = DryRun.inputOf(pipeline, %s);\n".formatted(collection, Literals.of(write)));
      } else {
        collection = job.result(Objects.requireNonNull(job.selection.call.results().get(output)));
      }
      checks.append(
          "PAssert.that(DryRun.asText(%s)).%s;\n"
              .formatted(collection, claim(each.getValue(), files, project)));
    }
    if (!expected.writes().isEmpty()) {
      takes.append("DryRun.skip(pipeline, %s);\n".formatted(literals(expected.writes().values())));
    }
    return takes + "\n" + checks + "\npipeline.run().waitUntilFinish();";
  }

  private String claim(List<String> lines, FreshNames files, Project project) {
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
    return "satisfies(DryRun.areExactly(Files.readAllLines(Path.of(" + Literals.of(path) + "))))";
  }

  private String steps() {
    return "assertEquals(List.of(" + literals(expected.steps()) + "), DryRun.steps(pipeline));";
  }

  private static String literals(Collection<String> texts) {
    return texts.stream().map(Literals::of).collect(Collectors.joining(", "));
  }
}
