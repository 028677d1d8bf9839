package dev.beamlab.export;

import dev.beamlab.session.host.JdkPackages;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The project's POM, README and settings. */
record BuildFiles(JobClass job, Compilation compiled, Dependencies dependencies, String aboutTest) {
  void addTo(Project project) {
    Naming naming = job.naming();
    String artifact =
        project
            .name()
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-")
            .replaceAll("^-|-$", "");
    boolean asserts =
        compiled.classes().stream()
            .anyMatch(name -> name.matches(".*(PAssert|TestPipeline|junit|hamcrest).*"));
    Map<String, String> values =
        Map.ofEntries(
            Map.entry("package", naming.packageName()),
            Map.entry("artifact", artifact.isEmpty() ? "job" : artifact),
            Map.entry("job", naming.job()),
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
    project.add(".gitignore", "target/\n");
  }

  private static String opens() {
    return JdkPackages.FLINK.stream()
        .map(name -> " ".repeat(16) + "--add-opens=java.base/" + name + "=ALL-UNNAMED\n")
        .collect(Collectors.joining());
  }

  private String options() {
    StringBuilder text = new StringBuilder();
    for (JobOptions.Option option : job.settings().all()) {
      // A path is worth showing. Any other value may be long, or private.
      text.append("- `--").append(option.name()).append('`');
      if (option.role() != Paths.Role.NONE) {
        text.append(", by default `").append(option.value()).append('`');
      }
      text.append('\n');
    }
    return text
        + (text.isEmpty() ? "" : "\n")
        + "Give options as in `-Dexec.args=\"--name=value\"`. `--help="
        + job.naming().options()
        + "` lists the job's own.\n";
  }

  private String remotePaths() {
    return job.settings().all().stream()
        .filter(
            option ->
                option.role() != Paths.Role.NONE && !option.typed().toString().contains("://"))
        .map(
            option ->
                " \\\n  --"
                    + option.name()
                    + "=gs://$BUCKET/"
                    + option.typed().toString().replaceAll(".*/", "").replaceAll("[^\\w.*-]", "_"))
        .collect(Collectors.joining());
  }
}
