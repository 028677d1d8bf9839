package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.kernel.client.Exchange;
import dev.beamlab.kernel.client.KernelClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A real kernel process, used as JupyterLab uses it. Starting one takes seconds, so share it. */
final class Jupyter implements AutoCloseable {
  final KernelClient client;

  Jupyter(Path directory, String javaOptions) throws IOException {
    this(directory, javaOptions, "");
  }

  Jupyter(Path directory, String javaOptions, String extras) throws IOException {
    ProcessBuilder kernel =
        Prompt.process(
            directory,
            List.of(Prompt.HOME.resolve("beamlab").toString(), "kernel", "{connection_file}"));
    kernel.environment().put("BEAMLAB_JAVA_OPTIONS", Prompt.QUICK + " " + javaOptions);
    kernel.environment().put("BEAMLAB_WITH", extras);
    client = new KernelClient(kernel.redirectOutput(directory.resolve("kernel.log").toFile()));
  }

  /** Runs code that must succeed, and returns all that it shows. */
  String run(String code) {
    return ended("ok", client.run(code));
  }

  /** The same, as the cell with this id. */
  String cell(String id, String code) {
    return ended("ok", client.finish(client.start(code, Map.of(), Map.of("cellId", id))));
  }

  /** Sends the id and text of each of a notebook's cells, as our extension of JupyterLab does. */
  void list(List<List<String>> cells) {
    Map<String, Object> data = Map.of("path", "test.ipynb", "cells", cells);
    Map<String, Object> open =
        Map.of(
            "comm_id", UUID.randomUUID().toString(), "target_name", "beamlab.cells", "data", data);
    client.send("shell", "comm_open", open, Map.of());
  }

  /** Runs code that must fail, and returns all that it shows, with "cell N" for each cell. */
  String fail(String code) {
    return ended("error", client.run(code)).replaceAll("cell \\d+", "cell N");
  }

  Exchange start(String code) {
    return client.start(code, Map.of(), Map.of());
  }

  @Override
  public void close() throws IOException {
    client.close();
  }

  private static String ended(String status, Exchange exchange) {
    assertThat(exchange.status()).as(exchange.text()).isEqualTo(status);
    return exchange.text();
  }
}
