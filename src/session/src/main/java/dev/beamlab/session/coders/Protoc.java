package dev.beamlab.session.coders;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** The Protobuf compiler that the build put in this jar, unpacked so that it can run. */
final class Protoc {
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
    Optional<Path> archived = ProtocBuild.forThisMachine();
    if (archived.isPresent()) {
      Files.copy(archived.get(), program);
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
