package dev.beamlab.launcher;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beamlab.kernel.client.Exchange;
import dev.beamlab.kernel.client.KernelClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** One kernel for all lessons and pages, with Flink, in a directory with the sample data. */
final class Classroom {
  /** How a cell ended, and the text that a reader then sees under it. */
  record Shown(boolean failed, String text) {}

  static final Path NOTEBOOKS = Prompt.HOME.resolve("notebooks");

  private static @Nullable Classroom shared;

  final Path directory;
  private final KernelClient client;

  private Classroom() throws IOException {
    Path scratch = Files.createDirectories(Path.of("target", "scratch").toAbsolutePath());
    directory = Files.createTempDirectory(scratch, "classroom");
    FileUtils.copyDirectory(NOTEBOOKS.resolve("data").toFile(), directory.resolve("data").toFile());
    Files.copy(Prompt.HOME.resolve("LICENSE"), directory.resolve("LICENSE"));
    ProcessBuilder kernel =
        Prompt.process(
            directory,
            List.of(Prompt.HOME.resolve("beamlab").toString(), "kernel", "{connection_file}"));
    kernel.environment().put("BEAMLAB_WITH", "flink");
    // With a project of the tester's own here, a mistake in a page could start a paid job.
    kernel.environment().keySet().removeAll(List.of("PROJECT", "BUCKET", "REGION"));
    client = new KernelClient(kernel.redirectOutput(scratch.resolve("classroom.log").toFile()));
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** The kernel, with nothing declared. */
  static Classroom cleared() throws IOException {
    if (shared == null || !shared.client.process().isAlive()) {
      shared = new Classroom();
    } else {
      Shown reset = shared.run("reset", "%reset\nlogLevel(\"QUIET\"); localPubsub().close();");
      if (reset.failed()) {
        throw new AssertionError(reset.text());
      }
    }
    return shared;
  }

  /** Compiles code as the body of a method, which is never called. */
  Shown compile(String id, String code) {
    String imports = code.replaceAll("(?m)^(?!import ).*\n?", "");
    String body = code.replaceAll("(?m)^import .*\n?", "");
    return run(id, imports + "{ if (false) {\n" + body + "\n;} }");
  }

  Shown run(String id, String code) {
    Exchange exchange = client.finish(client.start(code, Map.of(), Map.of("cellId", id)));
    Map<String, String> outputs = new LinkedHashMap<>();
    for (Exchange.Message message : exchange.messages()) {
      JsonNode content = message.content();
      outputs.put(
          content.at("/transient/display_id").asText("#" + outputs.size()),
          switch (message.type()) {
            case "stream" -> content.path("text").asText();
            case "error" -> content.path("evalue").asText();
            default -> content.path("data").path("text/plain").asText();
          });
    }
    return new Shown(!exchange.status().equals("ok"), String.join("", outputs.values()));
  }

  private void close() {
    try {
      client.close();
      FileUtils.deleteDirectory(directory.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
