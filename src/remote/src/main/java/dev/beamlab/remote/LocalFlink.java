package dev.beamlab.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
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
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * A real Flink cluster on this machine: a job manager and task managers, each a JVM of its own, all
 * on loopback. It has none of Beam's classes, so a job must bring them, as on any other cluster.
 */
public final class LocalFlink implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String JOB_MANAGER =
      "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint";
  private static final String TASK_MANAGER =
      "org.apache.flink.runtime.taskexecutor.TaskManagerRunner";
  private static final int SLOTS = 2;
  private static final int MOST_TASK_MANAGERS = 32;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Each job loads Beam afresh, so start-up is most of what such a cluster does. */
  private static final List<String> JVM =
      List.of(
          Path.of(System.getProperty("java.home"), "bin", "java").toString(),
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
    this.api = new Flink(LOOPBACK + ":" + port, null);
  }

  /**
   * Returns once every task manager has joined.
   *
   * @param jars a kit's, with the extra
   * @param port that of the REST API and the console, or 0 for any
   * @param printed gets each line that a job prints
   */
  public static LocalFlink start(
      List<Path> jars, int taskManagers, int port, Consumer<String> printed) throws IOException {
    if (jars.stream().noneMatch(jar -> jar.toFile().getName().startsWith("flink-runtime"))) {
      throw Flink.notInSession();
    } else if (taskManagers < 1 || taskManagers > MOST_TASK_MANAGERS) {
      throw new SessionError(
          "A cluster cannot have " + taskManagers + " task managers.",
          "Give it 1 to " + MOST_TASK_MANAGERS + ".");
    }
    int restPort = freePort(port);
    LocalFlink cluster = new LocalFlink(Files.createTempDirectory("beamlab-flink-"), restPort);
    Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
    boolean started = false;
    try {
      cluster.configure(jars);
      cluster.launch("jobmanager", JOB_MANAGER, printed);
      for (int i = 1; i <= taskManagers; i++) {
        cluster.launch("taskmanager-" + i, TASK_MANAGER, printed);
      }
      cluster.awaitTaskManagers(taskManagers);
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
    FileUtils.deleteQuietly(directory.toFile());
  }

  @Override
  public String toString() {
    return isOpen() ? "Flink cluster at " + api.address() : "Flink cluster, closed";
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
    String tether = ClusterMain.class.getName().replace('.', '/') + ".class";
    Path classes = directory.resolve("classes");
    FileUtils.copyURLToFile(
        ClusterMain.class.getResource("/" + tether), classes.resolve(tether).toFile());
    String classPath =
        Stream.concat(Stream.of(classes), jars.stream())
            .filter(jar -> !jar.toFile().getName().matches("beam(lab)?-.*"))
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    // In a file, because it is longer than some systems let a command be.
    Files.writeString(
        directory.resolve("class-path"),
        "-cp \"" + classPath.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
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
