package dev.beamlab.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked away from the checkout, for a user who has only a JDK. With the extras. */
@EnabledOnOs({OS.LINUX, OS.MAC})
@Tag("slow")
class ArchiveIT {
  private static final String SQL =
      """
      var numbers = Schema.builder().addInt32Field("n").build();
      var rows = Pipeline.create().apply(Create.of(Row.withSchema(numbers).addValue(21).build()).withRowSchema(numbers));
      var doubled = rows.apply(org.apache.beam.sdk.extensions.sql.SqlTransform.query("select 2 * n from PCOLLECTION"));
      System.out.println("sql " + collect(doubled).get(0).getInt32(0));
      """;

  /** Flink's closure cleaner does this, which fails unless java.util is open. */
  private static final String FLINK =
      """
      org.apache.beam.runners.flink.FlinkPipelineOptions.defaults();
      System.out.println("open " + Arrays.asList().getClass().getDeclaredField("a").trySetAccessible());
      """;

  private record Ended(int status, String output) {}

  @TempDir static Path dir;
  private static Path home;
  private static Path user;
  private static Map<Path, Long> unpacked;

  @BeforeAll
  static void unpack() throws Exception {
    Ended packed =
        end(Prompt.process(dir, List.of(Prompt.HOME + "/beamlab", "package", dir.toString())));
    assertThat(packed.output()).startsWith("Wrote ").hasLineCount(1);
    Path zip = Path.of(packed.output().substring("Wrote ".length()).strip());
    Path shared = dir.resolve("for the class");
    try (ZipFile file = ZipFile.builder().setPath(zip).get()) {
      for (var entries = file.getEntries(); entries.hasMoreElements(); ) {
        ZipArchiveEntry entry = entries.nextElement();
        Path copy = shared.resolve(entry.getName());
        Files.createDirectories(copy.getParent());
        try (InputStream in = file.getInputStream(entry)) {
          Files.copy(in, copy);
        }
        copy.toFile().setExecutable((entry.getUnixMode() & 1) != 0);
        copy.toFile().setReadOnly();
      }
    }
    home = shared.resolve(zip.getFileName().toString().replace(".zip", ""));
    user = Files.createDirectory(dir.resolve("user"));
    Path bin = Files.createDirectory(user.resolve("bin"));
    Files.createSymbolicLink(bin.resolve("dirname"), Path.of("/usr/bin/dirname"));
    Files.writeString(bin.resolve("jupyter-lab"), "#!/bin/sh\npwd\n").toFile().setExecutable(true);
    unpacked = files();
  }

  @AfterAll
  static void nothingWasWrittenInIt() throws IOException {
    assertThat(files()).isEqualTo(unpacked);
  }

  @Test
  void runsANotebookInItsFolderWithTheExtrasThatItNames() throws Exception {
    Path folder = Files.createDirectory(user.resolve("lesson"));
    Files.writeString(folder.resolve("bird.proto"), "syntax = \"proto3\"; message Bird {}");
    String cell = SQL + FLINK + "protobuf(\"bird.proto\");";
    new ObjectMapper()
        .writeValue(
            folder.resolve("a.ipynb").toFile(),
            Map.of(
                "metadata", Map.of("beamlab", Map.of("with", List.of("sql"))),
                "cells", List.of(Map.of("cell_type", "code", "source", cell))));
    Ended run = beamlab("--with", "flink", "run", "lesson/a.ipynb");
    assertThat(run.output()).contains("sql 42", "open true", "Bird").doesNotContain("Adding");
    assertThat(run.status()).isZero();
    assertThat(user.resolve(".cache/beamlab"))
        .isDirectoryContaining(
            f -> f.toString().matches(".*\\.(jsa|aot)") && f.toFile().length() > 0);
  }

  @Test
  void twoStockShellsStartAtOnceEachWithItsOwnExtras() throws Exception {
    String probe =
        """
        System.out.println(Stream.of("runners/flink/FlinkRunner", "sdk/extensions/sql/SqlTransform").map(name -> Pipeline.class.getResource("/org/apache/beam/" + name + ".class") != null).toList());
        """;
    Process flink = stock("flink", probe + FLINK).start();
    Process plain = stock("", probe).start();
    assertThat(end(flink).output()).endsWith("[true, false]\nopen true\n");
    assertThat(end(plain).output()).endsWith("[false, false]\n");
  }

  @Test
  void anUnknownExtraListsTheRealOnes() throws Exception {
    Ended ended = beamlab("--with", "sql,spark");
    assertThat(ended.output()).contains("no extra called \"spark\"", "[flink, sql, ");
    assertThat(ended.status()).isEqualTo(2);
  }

  @Test
  void labOpensTheUsersOwnCopyOfTheCourseAndKeepsTheirEdits() throws Exception {
    Path course = user.toRealPath().resolve("beamlab-course");
    Files.createDirectories(course);
    Files.writeString(course.resolve("mine.ipynb"), "mine");
    assertThat(beamlab("lab").output()).endsWith("\n" + course + "\n");
    Path welcome = course.resolve("welcome.ipynb");
    assertThat(welcome).hasSameBinaryContentAs(home.resolve("notebooks/welcome.ipynb"));
    assertThat(Files.getPosixFilePermissions(welcome).toString()).contains("OWNER_WRITE");
    Files.writeString(welcome, "edited");
    assertThat(beamlab("lab").status()).isZero();
    assertThat(welcome).hasContent("edited");
    assertThat(course.resolve("mine.ipynb")).hasContent("mine");
  }

  @Test
  void installsTheLibraryWithItsSourcesAndJavadoc() throws Exception {
    assertThat(beamlab("install-library", "--repository", "m2").status()).isZero();
    String version = home.getFileName().toString().replace("beamlab-", "");
    Path group = user.resolve("m2/dev/beamlab");
    assertThat(group.resolve("beamlab-parent/" + version)).isDirectoryContaining("glob:**.pom");
    for (var part : Map.of("", ".class", "-sources", ".java", "-javadoc", ".html").entrySet()) {
      Path jar =
          group.resolve("beamlab-sql/%s/beamlab-sql-%1$s%s.jar".formatted(version, part.getKey()));
      try (ZipFile file = ZipFile.builder().setPath(jar).get()) {
        assertThat(file.getEntry("dev/beamlab/library/Joins" + part.getValue())).isNotNull();
      }
    }
  }

  @Test
  void hasOneLoggingBackendAndOneVersionOfEachJar() {
    List<String> jars =
        unpacked.keySet().stream()
            .filter(file -> file.toString().matches(".*/kit/(extras/)?lib/.*"))
            .map(file -> file.getFileName().toString())
            .toList();
    assertThat(jars).filteredOn(name -> name.matches(".*(slf4j|logback).*")).hasSize(2);
    assertThat(jars).contains("protobuf-java-4.33.0.jar", "flink-clients-1.20.3.jar");
    assertThat(jars)
        .filteredOn(name -> name.matches("(protobuf-java|snakeyaml-engine|jackson-core)-\\d.*"))
        .hasSize(3);
    // Extras load in any order, so two of them must not disagree.
    assertThat(unpacked.keySet())
        .filteredOn(file -> file.toString().matches(".*/kit/extras/lib/.*"))
        .map(file -> file.getFileName().toString().replaceFirst("-\\d+\\.[\\d.-]*(Final)?", ""))
        .doesNotHaveDuplicates();
  }

  private static Map<Path, Long> files() throws IOException {
    try (Stream<Path> files = Files.walk(home)) {
      return files.collect(Collectors.toMap(file -> file, file -> file.toFile().lastModified()));
    }
  }

  private static ProcessBuilder stock(String extras, String input) throws IOException {
    ProcessBuilder builder =
        asTheUser(List.of(Prompt.jshell(), "--startup", home + "/startup.jsh", "-"));
    builder.environment().put("BEAMLAB_WITH", extras);
    return builder.redirectInput(Files.writeString(dir.resolve(extras + ".jsh"), input).toFile());
  }

  private static Ended beamlab(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(home.resolve("beamlab").toString()));
    command.addAll(List.of(arguments));
    return end(asTheUser(command));
  }

  /** With no Maven and no sh on the PATH. */
  private static ProcessBuilder asTheUser(List<String> command) {
    ProcessBuilder builder = Prompt.process(user, command);
    builder.environment().put("PATH", user.resolve("bin").toString());
    builder.environment().put("HOME", user.toString());
    builder.environment().remove("XDG_CACHE_HOME");
    return builder;
  }

  private static Ended end(ProcessBuilder builder) throws Exception {
    return end(builder.start());
  }

  private static Ended end(Process process) throws Exception {
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ended(process.waitFor(), output);
  }
}
