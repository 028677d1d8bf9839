package dev.beamlab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.kernel.client.KernelClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Starts the programs that are timed, all on the benchmark's own JDK. */
final class Processes {
  private Processes() {}

  /** One of the JDK's programs. */
  static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** With its output in one stream, and kept from Google's metadata server. */
  static ProcessBuilder of(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("NO_GCE_CHECK", "true");
    return builder;
  }

  /** Runs a program that must succeed, and gives all that it prints. */
  static String output(ProcessBuilder command) throws IOException {
    Process process = command.start();
    String shown = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(command.command().get(0) + " failed:\n" + shown);
    }
    return shown;
  }

  static KernelClient kernel(ProcessBuilder command) throws IOException {
    return new KernelClient(command.redirectOutput(ProcessBuilder.Redirect.DISCARD));
  }
}
