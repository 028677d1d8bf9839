package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.evaluator.ResolverLoader;
import dev.beamlab.launcher.boot.Launch;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real broker on loopback. At {@link #secured}, ann logs in with the password h0ot. */
final class LocalKafka implements AutoCloseable {
  final String servers = freeAddress();
  final String secured = freeAddress();
  private final Process broker;

  LocalKafka(Path directory) throws Exception {
    Path kit = Prompt.HOME.resolve("src/launcher/target/kit/beamlab.jar");
    StringBuilder classPath = new StringBuilder();
    for (Path jar :
        ResolverLoader.resolve(kit, List.of("org.apache.kafka:kafka_2.13:4.1.0"), List.of())) {
      classPath.append(jar).append(File.pathSeparator);
    }
    Files.writeString(
        directory.resolve("broker.properties"),
        """
        process.roles=broker,controller
        node.id=1
        listeners=PLAINTEXT://%s,SASL_PLAINTEXT://%s,CONTROLLER://%s
        controller.listener.names=CONTROLLER
        listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
        controller.quorum.voters=1@%3$s
        log.dirs=logs
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        log.retention.ms=-1
        sasl.enabled.mechanisms=PLAIN
        listener.name.sasl_plaintext.plain.sasl.jaas.config=\\
          org.apache.kafka.common.security.plain.PlainLoginModule required user_ann="h0ot";
        """
            .formatted(servers, secured, freeAddress()));
    String jars = classPath.append(kit).toString();
    Process format =
        java(
            directory,
            jars,
            "kafka.tools.StorageTool",
            "format",
            "-t",
            "AAAAAAAAAAAAAAAAAAAAAg",
            "-c");
    int status = format.waitFor();
    assertThat(status).as(Files.readString(directory.resolve("broker.log"))).isZero();
    broker = java(directory, jars, "kafka.Kafka");
  }

  static String freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }

  @Override
  public void close() {
    broker.destroyForcibly().onExit().join();
  }

  private static Process java(Path directory, String classPath, String... arguments)
      throws IOException {
    List<String> command =
        new ArrayList<>(List.of(Launch.java(), "-XX:TieredStopAtLevel=1", "-cp", classPath));
    command.addAll(List.of(arguments));
    command.add("broker.properties");
    return new ProcessBuilder(command)
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("broker.log").toFile())
        .start();
  }
}
