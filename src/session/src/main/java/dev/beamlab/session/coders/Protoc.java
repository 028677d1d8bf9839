package dev.beamlab.session.coders;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import com.google.protobuf.RuntimeVersion;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SystemUtils;

/**
 * The Protobuf compiler, unpacked so that it can run. A checkout has only the build for its own
 * machine, in this jar. An archive may be unpacked on any, so its kit has them all.
 */
public final class Protoc {
  /** Of the builds, in an archive's kit. */
  public static final String DIRECTORY = "protoc";

  private static final String VERSION =
      RuntimeVersion.MAJOR + "." + RuntimeVersion.MINOR + "." + RuntimeVersion.PATCH;

  /** Windows on ARM runs this build too. */
  private static final String WINDOWS = "windows-x86_64";

  /** The standard imports. The program has none of its own, but protobuf-java holds them all. */
  private static final List<String> WELL_KNOWN =
      List.of(
          "any",
          "api",
          "descriptor",
          "duration",
          "empty",
          "field_mask",
          "java_features",
          "source_context",
          "struct",
          "timestamp",
          "type",
          "wrappers");

  private final Path program;
  private final Path standardImports;

  Protoc(Path directory) throws IOException {
    this.program = directory.resolve("protoc.exe");
    this.standardImports = directory.resolve("include");
    Path archived = archivedBuild();
    if (Files.exists(archived)) {
      Files.copy(archived, program);
    } else {
      unpack(Protoc.class, "protoc.exe", program);
    }
    if (!program.toFile().setExecutable(true)) {
      throw new IOException("Cannot make " + program + " executable.");
    }
    for (String name : WELL_KNOWN) {
      String file = "google/protobuf/" + name + ".proto";
      unpack(Message.class, "/" + file, standardImports.resolve(file));
    }
  }

  /** The Maven coordinates of the builds. */
  public static List<String> artifacts() {
    return Stream.of("linux-x86_64", "linux-aarch_64", "osx-x86_64", "osx-aarch_64", WINDOWS)
        .map(platform -> "com.google.protobuf:protoc:exe:" + platform + ":" + VERSION)
        .toList();
  }

  private static Path archivedBuild() {
    String system = SystemUtils.IS_OS_MAC ? "osx-" : "linux-";
    String processor = SystemUtils.OS_ARCH.replace("amd64", "x86_64").replace("aarch", "aarch_");
    String platform = SystemUtils.IS_OS_WINDOWS ? WINDOWS : system + processor;
    Path directory = SchemaCompiler.jarOf(Protoc.class).resolveSibling("..").resolve(DIRECTORY);
    return directory.resolve("protoc-" + VERSION + "-" + platform + ".exe");
  }

  private static void unpack(Class<?> beside, String resource, Path target) throws IOException {
    URL url = beside.getResource(resource);
    if (url == null) {
      throw new IOException(
          "This build has no %s. protobuf(file) runs on Linux, macOS and Windows, on x86-64 and ARM64."
              .formatted(resource));
    }
    FileUtils.copyURLToFile(url, target.toFile());
  }

  Path standardImports() {
    return standardImports;
  }

  /** Throws IllegalArgumentException with protoc's own words if it fails. */
  void run(List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(arguments);
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (InputStream out = process.getInputStream()) {
      String messages = new String(out.readAllBytes(), UTF_8).strip();
      if (process.waitFor() != 0) {
        throw new IllegalArgumentException(messages);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("Interrupted while protoc ran.", e);
    } finally {
      process.destroy();
    }
  }
}
