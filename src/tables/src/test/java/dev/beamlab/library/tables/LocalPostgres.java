package dev.beamlab.library.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A server of Debian's PostgreSQL, on loopback, whose user ann has {@link #PASSWORD}. */
final class LocalPostgres {
  static final String PASSWORD = "h0ot-Owl";

  private final Path directory;
  private final Path programs;
  final int port;

  LocalPostgres(Path directory) throws Exception {
    this.directory = directory;
    try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
      programs = versions.findAny().orElseThrow().resolve("bin");
    }
    port = freePort();
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
    Files.writeString(directory.resolve("password"), PASSWORD);
    run("initdb", "-N", "-Uann", "-Ascram-sha-256", "-EUTF8", "--pwfile=password", "--no-locale");
    run("pg_ctl", "-llog", "-o", "-F -h 127.0.0.1 -k '' -p " + port, "start");
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=ann&password=" + PASSWORD;
  }

  void stop() throws Exception {
    run("pg_ctl", "-mimmediate", "stop");
  }

  private void run(String program, String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      // The server will not run as root.
      command.addAll(List.of("runuser", "-u", "postgres", "--"));
    }
    command.addAll(List.of(programs.resolve(program).toString(), "-Ddata"));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
