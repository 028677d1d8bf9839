package dev.beamlab.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.session.Kit;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LaunchingIT {
  private static final String LOOK =
      "System.out.println(collect(Pipeline.create().apply(Create.of(1, 2))));";

  private record Ended(int status, String output) {}

  @TempDir Path dir;

  @ParameterizedTest
  @EnumSource
  void survivesResetAndKeepsTheUsersClassPathFromAPathWithASpace(Prompt.Host host)
      throws Exception {
    Path checkout = Files.createDirectory(dir.resolve("my work"));
    for (String file : List.of("beamlab", "startup.jsh", "pom.xml")) {
      Files.copy(Prompt.HOME.resolve(file), checkout.resolve(file), COPY_ATTRIBUTES);
    }
    Path kit = Path.of("src", "launcher", "target", "kit");
    Files.createDirectories(checkout.resolve("kernel"));
    try (Stream<Path> files = Files.walk(Prompt.HOME.resolve(kit))) {
      for (Path file :
          files
              .filter(Files::isRegularFile)
              .filter(f -> !f.toString().matches(".*(/extras/.*|\\.jsa)"))
              .toList()) {
        Path copy = checkout.resolve(Prompt.HOME.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
    Path mine = Files.createDirectories(dir.resolve("mine"));
    Files.writeString(
        dir.resolve("Mine.java"), "package mine; public class Mine { public static int n = 7; }");
    ToolProvider.getSystemJavaCompiler()
        .run(null, null, null, "-d", mine.toString(), dir.resolve("Mine.java").toString());
    List<String> command =
        host.command().stream()
            .map(word -> word.replace(Prompt.HOME.toString(), checkout.toString()))
            .toList();
    try (Prompt prompt = new Prompt(Prompt.process(dir, command))) {
      if (host == Prompt.Host.STOCK) {
        assertThat(prompt.greeting()).startsWith("beamlab: Apache Beam 2.").hasLineCount(1);
      }
      assertThat(prompt.type("/env --class-path " + mine + "\n" + LOOK)).endsWith("[1, 2]\n");
      assertThat(prompt.type("/reset\n" + LOOK + "\nSystem.out.println(mine.Mine.n);"))
          .endsWith("[1, 2]\n7\n");
      assertThat(
              prompt
                  .type("/imports")
                  .lines()
                  .map(line -> line.replaceAll(".*import ", "import ") + ";"))
          .containsAll(Kit.imports().lines().toList());
      assertThat(prompt.type("import java.time.Duration;\nSystem.out.println(Duration.ofDays(1));"))
          .isEqualTo("PT24H\n");
    }
  }

  @Test
  void aFailedBuildGivesOneMessage() throws Exception {
    for (String file : List.of("beamlab", "startup.jsh")) {
      Files.copy(Prompt.HOME.resolve(file), dir.resolve(file));
    }
    Path build = Path.of("src/launcher/src/main/java/dev/beamlab/launcher/boot/Build.java");
    Files.createDirectories(dir.resolve(build).getParent());
    Files.copy(Prompt.HOME.resolve(build), dir.resolve(build));
    Files.writeString(dir.resolve("pom.xml"), "not a project");
    Ended ended = run(List.of(Prompt.jshell(), "--startup", "startup.jsh", "-"));
    assertThat(ended.status()).isEqualTo(1);
    assertThat(ended.output())
        .containsOnlyOnce("beamlab: the build failed")
        .doesNotContain("does not exist");
    assertThat(ended.output().lines()).hasSizeLessThan(7);
  }

  @Test
  void aScriptMayBreakChainsAcrossLines() throws Exception {
    Files.writeString(
        dir.resolve("chain.jsh"),
        """
        \uFEFFvar n = Pipeline.create()
        \t.apply(Create.of("http://a", "é")) // two
            // count them
            .apply(Count.globally());
        System.out.println(collect(n) + " é");
        """);
    assertThat(script("chain.jsh")).isEqualTo(new Ended(0, "[2] é\n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int x = \"a\";|1|incompatible types",
        "throw new IllegalStateException(\"no\");|1|IllegalStateException: no",
        "/open absent.jsh|1|absent.jsh",
        "void open() {|1|ends inside the snippet that starts on line 2",
        "System.exit(3);|3|stopped at line 2"
      })
  void aScriptStopsAtItsFirstError(String line, int status, String message) throws Exception {
    Files.write(
        dir.resolve("bad.jsh"),
        List.of("System.out.println(\"before\");", line, "System.out.println(\"af\" + \"ter\");"));
    Ended ended = script("bad.jsh");
    assertThat(ended.output()).contains("before", message).doesNotContain("after");
    assertThat(ended.status()).isEqualTo(status);
  }

  @Test
  void collectRefusesWhatDoesNotFitAndTheWorkspaceGoesOnExit() throws Exception {
    ProcessBuilder small = Prompt.process(dir, Prompt.Host.SHELL.command());
    small.environment().put("BEAMLAB_JAVA_OPTIONS", "-Xmx400m -Djava.io.tmpdir=" + dir);
    try (Prompt prompt = new Prompt(small)) {
      prompt.type(
          "var big = Pipeline.create().apply(GenerateSequence.from(0).to(1_000_000)).apply(MapElements.into(TypeDescriptors.strings()).via(n -> \"x\".repeat(5000) + n));");
      assertThat(prompt.type("collect(big);")).contains("does not fit", "take(pc, 1000)");
      assertThat(prompt.type("System.out.println(take(big, 2).size());")).isEqualTo("2\n");
      prompt.type("cache(Pipeline.create().apply(Create.of(1)));");
      assertThat(dir).isDirectoryRecursivelyContaining("glob:**/cache*.bin");
    }
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void theShellLeavesOutADamagedJarAndReadsTheNewestClassesOfOthers() throws Exception {
    Path bad = Files.writeString(dir.resolve("bad.jar"), "half a download");
    Map<String, String> members = Map.of("", "older", "META-INF/versions/11/", "newer");
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MULTI_RELEASE, "true");
    Path good = dir.resolve("good.jar");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(good), manifest)) {
      for (var member : members.entrySet()) {
        String source = "package mine; public class Mine { public static int %s = 7; }";
        Path file =
            Files.writeString(dir.resolve("Mine.java"), source.formatted(member.getValue()));
        ToolProvider.getSystemJavaCompiler().run(null, null, null, file.toString());
        jar.putNextEntry(new JarEntry(member.getKey() + "mine/Mine.class"));
        Files.copy(dir.resolve("Mine.class"), jar);
      }
    }
    try (Prompt prompt = new Prompt(Prompt.process(dir, Prompt.Host.SHELL.command()))) {
      prompt.type("int kept = 1;");
      assertThat(prompt.type("/env --class-path " + bad + File.pathSeparator + good))
          .contains(bad + " is left out, because it is not a jar");
      assertThat(prompt.type("System.out.println(kept + mine.Mine.newer);")).isEqualTo("8\n");
    }
  }

  private Ended script(String name) throws Exception {
    return run(List.of(Prompt.HOME.resolve("beamlab").toString(), "run", name));
  }

  private Ended run(List<String> command) throws Exception {
    Process process = Prompt.process(dir, command).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ended(process.waitFor(), output);
  }
}
