package dev.beamlab.export.project;

import dev.beamlab.code.ClassPath;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.export.check.CompiledJob;
import dev.beamlab.export.check.JobCheck;
import dev.beamlab.export.rewrite.JobClass;
import dev.beamlab.export.rewrite.JobOptions;
import dev.beamlab.export.rewrite.PathLiterals;
import dev.beamlab.export.rewrite.Templates;
import dev.beamlab.session.host.JdkPackages;
import dev.beamlab.views.text.Text;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Writes the project of a job that has passed its check. */
public record ProjectWriter(JobClass job, ClassPath classPath, Project project) {

  /** Returns what the user should know of the project. */
  public String write(JobCheck.Passed passed) throws IOException {
    TestClass test = new TestClass(job, passed.expected());
    test.addTo(project);
    project.addJava("src/main/java/" + job.path(), passed.compiled().source());
    for (JobOptions.Option option : job.options.all()) {
      if (option.role() == PathLiterals.Role.INPUT && job.selection.scratch.holds(option.typed())) {
        addFromScratch(option.typed().toString());
      }
    }
    addBuild(passed.compiled(), test.about());
    project.write();
    return report(passed.notes(), test.about());
  }

  /** Copies the files that a path or a pattern leads to. */
  private void addFromScratch(String pattern) throws IOException {
    List<Path> files = PathLiterals.files(pattern);
    if (new File(pattern).isDirectory()) {
      try (Stream<Path> all = Files.walk(Path.of(pattern))) {
        files = all.filter(Files::isRegularFile).toList();
      }
    }
    for (Path file : files) {
      project.add(job.selection.scratch.inProject(file.toString()), Files.readAllBytes(file));
    }
  }

  private String report(List<String> notes, String aboutTest) {
    List<String> lines = new ArrayList<>();
    String steps = Text.count(job.selection.steps.size(), "step");
    lines.add("Exported " + steps + " to " + project.directory());
    List<String> names = new ArrayList<>();
    job.needs.definitions().forEach(definition -> names.add(definition.name()));
    job.needs.variables().stream()
        .sorted(Comparator.comparingInt(Variable::since))
        .forEach(variable -> names.add(variable.name()));
    names.removeIf(name -> name.startsWith("$"));
    if (!names.isEmpty()) {
      lines.add("With: " + names.stream().distinct().collect(Collectors.joining(", ")));
    }
    job.needs.statements().stream()
        .filter(job.selection::isFixed)
        .map(fixed -> "The variable " + fixed.target() + " is fixed at its value in the session.")
        .forEach(lines::add);
    List<String> options = job.options.all().stream().map(option -> "--" + option.name()).toList();
    if (!options.isEmpty()) {
      lines.add("Options: " + String.join(", ", options));
    }
    if (!job.passwords.variables().isEmpty()) {
      lines.add(passwords());
    }
    lines.addAll(notes);
    lines.add(aboutTest);
    lines.add("Its README has the commands, starting with mvn verify.");
    return String.join("\n", lines);
  }

  /** The POM, README and settings. */
  private void addBuild(CompiledJob compiled, String aboutTest) throws IOException {
    MavenDependencies dependencies =
        new MavenDependencies(compiled, job.selection, classPath, project);
    String words = project.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    String artifact = StringUtils.strip(words, "-");
    boolean asserts =
        compiled.classes().stream()
            .anyMatch(name -> name.matches(".*(PAssert|TestPipeline|junit|hamcrest).*"));
    Map<String, String> values =
        Map.ofEntries(
            Map.entry("package", job.packageName),
            Map.entry("source", job.path()),
            Map.entry("bundled", dependencies.jars.pathsXml(16)),
            Map.entry("run", dependencies.jars.pathsXml(12)),
            Map.entry(
                "manifest",
                JdkPackages.FLINK.stream()
                    .map(name -> "java.base/" + name)
                    .collect(Collectors.joining(" "))),
            Map.entry("artifact", artifact.isEmpty() ? "job" : artifact),
            Map.entry("job", job.naming.job),
            Map.entry("beam", Artifact.BEAM_VERSION),
            Map.entry("release", String.valueOf(compiled.release())),
            Map.entry("repositories", dependencies.repositoriesXml()),
            Map.entry("dependencies", dependencies.xml()),
            Map.entry("asserts", asserts ? "compile" : "test"),
            Map.entry("opens", opens()),
            Map.entry("options", options()),
            Map.entry("remote", remotePaths()),
            Map.entry("test", aboutTest));
    project.add("pom.xml", Templates.fill("pom.xml", values));
    project.add("README.md", Templates.fill("README.md", values));
    project.add(
        "src/main/resources/simplelogger.properties",
        Templates.fill("simplelogger.properties", values));
    project.add(".gitignore", "target/\n!lib/*.jar\n");
  }

  private String passwords() {
    return "No password is in the project. Set "
        + String.join(", ", job.passwords.variables())
        + " in the environment, and in the workers' if a function uses it.";
  }

  private static String opens() {
    return JdkPackages.FLINK.stream()
        .map(name -> " ".repeat(16) + "--add-opens=java.base/" + name + "=ALL-UNNAMED\n")
        .collect(Collectors.joining());
  }

  private String options() {
    StringBuilder text = new StringBuilder();
    for (JobOptions.Option option : job.options.all()) {
      // A path is worth showing. Any other value may be long, or private.
      text.append("- `--").append(option.name()).append('`');
      if (option.role() != PathLiterals.Role.NONE) {
        text.append(", by default `").append(option.value()).append('`');
      }
      text.append('\n');
    }
    return text
        + (text.isEmpty() ? "" : "\n")
        + "Give options as in `-Dexec.args=\"--name=value\"`. `--help="
        + job.naming.options
        + "` lists the job's own.\n"
        + (job.passwords.variables().isEmpty() ? "" : "\n" + passwords() + "\n");
  }

  private String remotePaths() {
    StringBuilder arguments = new StringBuilder();
    for (JobOptions.Option option : job.options.all()) {
      String path = option.typed().toString();
      if (option.role() != PathLiterals.Role.NONE && !path.contains("://")) {
        String file = path.replaceAll(".*/", "").replaceAll("[^\\w.*-]", "_");
        arguments.append(" \\\n  --%s=gs://$BUCKET/%s".formatted(option.name(), file));
      }
    }
    return arguments.toString();
  }
}
