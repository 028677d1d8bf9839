package dev.beamlab.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.beamlab.code.Workspace;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.JdkPackages;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * A real Flink cluster on this machine: a job manager and task managers, each a JVM of its own, all
 * on loopback. It has none of Beam's classes, so a job must bring them, as on any other cluster.
 *
 * <p>Only its owner gets in. The REST API asks for a key, and every other port for a certificate
 * that is made for this cluster and kept in a private directory.
 */
public final class LocalFlink implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String JOB_MANAGER =
      "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint";
  private static final String TASK_MANAGER =
      "org.apache.flink.runtime.taskexecutor.TaskManagerRunner";
  private static final String HANDLERS =
      "org.apache.flink.runtime.io.network.netty.InboundChannelHandlerFactory";

  /** By name, since this JVM need not have Flink's classes. */
  private static final String GATE = "dev.beamlab.remote.ClusterGate";

  /** The JDK asks for one. What keeps others out is the directory's permissions. */
  private static final String STORE_PASSWORD = "beamlab";

  /**
   * Beam, which jobs bring, and Jackson's modules: a job with a Jackson of its own would find them
   * as services, and could not load them.
   */
  private static final String NOT_ON_CLUSTER = "(beam|beamlab|jackson-datatype)-.*";

  /** Without the optimizing compiler, AES takes over three times as long. */
  private static final String CIPHER = "TLS_CHACHA20_POLY1305_SHA256";

  private static final int SLOTS = 2;
  private static final int MOST_TASK_MANAGERS = 32;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Each job loads Beam afresh, so start-up is most of what such a cluster does. */
  private static final List<String> JVM =
      List.of(
          tool("java"),
          "-Xmx1g",
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-Dfile.encoding=UTF-8",
          "-Dstdout.encoding=UTF-8");

  private final Path directory;
  private final Flink api;
  private final List<Process> processes = new CopyOnWriteArrayList<>();

  private LocalFlink(Path directory, int port) {
    this.directory = directory;
    this.api = new Flink(LOOPBACK + ":" + port, null, ClusterKeys.random());
  }

  /**
   * Returns once every task manager has joined.
   *
   * @param workspace one whose kit has the extra
   * @param port that of the REST API and the console, or 0 for any
   * @param printed gets each line that a job prints
   */
  @Internal
  public static LocalFlink start(
      Workspace workspace, int taskManagers, int port, Consumer<String> printed)
      throws IOException {
    List<Path> jars = workspace.jars();
    if (jars.stream().noneMatch(jar -> jar.toFile().getName().startsWith("flink-runtime"))) {
      throw Flink.notInSession();
    } else if (taskManagers < 1 || taskManagers > MOST_TASK_MANAGERS) {
      throw new SessionError(
          "A cluster cannot have " + taskManagers + " task managers.",
          "Give it 1 to " + MOST_TASK_MANAGERS + ".");
    }
    int restPort = freePort(port);
    LocalFlink cluster =
        new LocalFlink(Files.createTempDirectory(workspace.root(), "flink-"), restPort);
    Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
    boolean started = false;
    try {
      cluster.configure(jars);
      cluster.launch("jobmanager", JOB_MANAGER, printed);
      for (int i = 1; i <= taskManagers; i++) {
        cluster.launch("taskmanager-" + i, TASK_MANAGER, printed);
      }
      cluster.awaitTaskManagers(taskManagers);
      cluster.api.keys().save(restPort);
      started = true;
      return cluster;
    } finally {
      if (!started) {
        cluster.close();
      }
    }
  }

  /** The value for {@code --flinkMaster}. */
  public String master() {
    return api.address().getAuthority();
  }

  /** The console's address, which holds its key. Whoever has it can see jobs and cancel them. */
  public String link() {
    return api.console();
  }

  /**
   * The value for {@code --flinkConfDir}, or {@code FLINK_CONF_DIR}, with which a program outside a
   * session gets in.
   */
  public Path clientConfiguration() throws IOException {
    Path client = api.keys().addTo(Optional.empty(), directory);
    // Flink's command line forgets the key if it is given the address in -m.
    String address = "rest.address: %s\nrest.port: %s\njobmanager.rpc.address: %1$s\n";
    Files.writeString(
        client.resolve("config.yaml"),
        address.formatted(LOOPBACK, api.address().getPort()),
        StandardOpenOption.APPEND);
    return client;
  }

  /** The arguments that send a job here, followed by {@code more}. */
  public String[] args(String... more) {
    return Stream.concat(
            Stream.of("--runner=FlinkRunner", "--flinkMaster=" + master()), Stream.of(more))
        .toArray(String[]::new);
  }

  /** The task managers' processes. Kill one, and see a job recover. */
  public List<ProcessHandle> taskManagers() {
    return processes.stream().skip(1).map(Process::toHandle).toList();
  }

  /** The directory that holds each process's log, until the cluster is closed. */
  public Path logs() {
    return directory;
  }

  public boolean isOpen() {
    return processes.stream().limit(1).anyMatch(Process::isAlive);
  }

  /** Returns when the job manager has ended. */
  public void await() throws InterruptedException {
    processes.get(0).waitFor();
  }

  /** Ends the cluster, and the jobs on it. */
  @Override
  public void close() {
    processes.forEach(Process::destroyForcibly);
    processes.forEach(process -> process.onExit().join());
    api.keys().forget(api.address().getPort());
    FileUtils.deleteQuietly(directory.toFile());
  }

  @Override
  public String toString() {
    return isOpen() ? "Flink cluster at " + link() : "Flink cluster, closed";
  }

  private void configure(List<Path> jars) throws IOException {
    Map<String, Object> settings = new LinkedHashMap<>();
    for (String host :
        List.of(
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "rest.address",
            "rest.bind-address",
            "taskmanager.host",
            "taskmanager.bind-host")) {
      settings.put(host, LOOPBACK);
    }
    settings.put("jobmanager.rpc.port", freePort(0));
    settings.put("rest.port", api.address().getPort());
    // Otherwise any web page could read the API, or upload a jar to run.
    settings.put("web.access-control-allow-origin", api.address());
    settings.put("web.submit.enable", false);
    settings.put(ClusterGate.OWNER, api.keys().owner());
    settings.put(ClusterGate.CONSOLE, api.keys().console());
    settings.put("security.ssl.internal.enabled", true);
    settings.put("security.ssl.protocol", "TLSv1.3");
    settings.put("security.ssl.algorithms", CIPHER);
    Path store = certificate();
    for (String kind : List.of("keystore", "truststore")) {
      settings.put("security.ssl.internal." + kind, store);
      settings.put("security.ssl.internal." + kind + "-password", STORE_PASSWORD);
    }
    settings.put("security.ssl.internal.key-password", STORE_PASSWORD);
    settings.put("taskmanager.numberOfTaskSlots", SLOTS);
    settings.put("taskmanager.load-balance.mode", "SLOTS");
    settings.put("taskmanager.cpu.cores", 1);
    settings.put("taskmanager.memory.task.heap.size", "512m");
    settings.put("taskmanager.memory.task.off-heap.size", "64m");
    settings.put("taskmanager.memory.managed.size", "256m");
    settings.put("taskmanager.memory.network.min", "128m");
    settings.put("taskmanager.memory.network.max", "128m");
    settings.put("taskmanager.memory.framework.heap.size", "128m");
    settings.put("taskmanager.memory.framework.off-heap.size", "128m");
    settings.put("taskmanager.memory.jvm-metaspace.size", "256m");
    settings.put("taskmanager.memory.jvm-overhead.min", "192m");
    settings.put("taskmanager.memory.jvm-overhead.max", "192m");
    // A lost task manager is noticed in two beats, and so within the time that a job retries.
    settings.put("heartbeat.interval", "500ms");
    settings.put("cluster.registration.error-delay", "200ms");
    settings.put("restart-strategy.type", "fixed-delay");
    settings.put("restart-strategy.fixed-delay.attempts", 2);
    settings.put("restart-strategy.fixed-delay.delay", "2s");
    settings.put("io.tmp.dirs", directory);
    settings.put("web.tmpdir", directory);
    settings.put("execution.checkpointing.savepoint-dir", directory.resolve("savepoints").toUri());
    settings.replaceAll((name, value) -> value.toString());
    // JSON is YAML, and quotes whatever a path holds.
    new ObjectMapper().writeValue(directory.resolve("config.yaml").toFile(), settings);
    Path classes = directory.resolve("classes");
    for (String name : List.of(ClusterMain.class.getName(), GATE)) {
      String file = name.replace('.', '/') + ".class";
      FileUtils.copyURLToFile(
          ClusterMain.class.getResource("/" + file), classes.resolve(file).toFile());
    }
    FileUtils.write(classes.resolve("META-INF/services/" + HANDLERS).toFile(), GATE, UTF_8);
    String classPath =
        Stream.concat(Stream.of(classes), jars.stream())
            .filter(jar -> !jar.toFile().getName().matches(NOT_ON_CLUSTER))
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    // In a file, because it is longer than some systems let a command be.
    Files.writeString(
        directory.resolve("class-path"),
        "-cp \"" + classPath.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
  }

  /** Makes the one key and certificate that the cluster's JVMs show to each other and accept. */
  private Path certificate() throws IOException {
    Path store = directory.resolve("internal.p12");
    List<String> command = new ArrayList<>(List.of(tool("keytool"), "-keystore", store.toString()));
    String rest = "-genkeypair -keyalg EC -dname CN=beamlab -validity 3650 -storepass ";
    Collections.addAll(command, StringUtils.split(rest + STORE_PASSWORD));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.onExit().join().exitValue() != 0) {
      throw new IOException("keytool could not make the cluster's certificate: " + said);
    }
    return store;
  }

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  private void launch(String name, String main, Consumer<String> printed) throws IOException {
    List<String> command = new ArrayList<>(JVM);
    JdkPackages.FLINK.forEach(
        open -> command.add("--add-opens=java.base/" + open + "=ALL-UNNAMED"));
    command.add("@" + directory.resolve("class-path"));
    Collections.addAll(
        command, ClusterMain.class.getName(), main, "--configDir", directory.toString());
    Process process =
        new ProcessBuilder(command)
            .redirectError(directory.resolve(name + ".log").toFile())
            .start();
    processes.add(process);
    Thread reader =
        new Thread(
            () -> {
              try (BufferedReader lines = process.inputReader(UTF_8)) {
                lines.lines().forEach(printed);
              } catch (IOException | UncheckedIOException closed) {
                // The cluster has ended.
              }
            },
            "beamlab-flink");
    reader.setDaemon(true);
    reader.start();
  }

  private void awaitTaskManagers(int count) throws IOException {
    long start = System.nanoTime();
    while (joined() < count) {
      if (!processes.stream().allMatch(Process::isAlive)
          || System.nanoTime() - start > PATIENCE.toNanos()) {
        String log = processes.get(0).isAlive() ? "taskmanager-1.log" : "jobmanager.log";
        String tail = StringUtils.right(Files.readString(directory.resolve(log)), 1500);
        throw new SessionError(
            "The Flink cluster did not start. Its " + log + " ends:\n" + tail, "");
      }
      RemoteJob.pause(Duration.ofMillis(200));
    }
  }

  private int joined() {
    try {
      return api.get("/overview").path("taskmanagers").asInt();
    } catch (IOException notYet) {
      return 0;
    }
  }

  private static int freePort(int wanted) {
    try (ServerSocket socket = new ServerSocket(wanted, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException | IllegalArgumentException e) {
      throw new SessionError(
          "Cannot listen on port " + wanted + ": " + e.getMessage() + ".",
          "Choose another, or 0 for any.");
    }
  }
}
