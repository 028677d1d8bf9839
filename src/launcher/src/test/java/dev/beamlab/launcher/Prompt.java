package dev.beamlab.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A real shell process that a test types into. Starting one takes seconds, so share it. */
public final class Prompt implements AutoCloseable {
  /** The checkout. */
  public static final Path HOME = Path.of(System.getProperty("beamlab.home")).normalize();

  /** No test runs long enough to repay the optimizing compiler. */
  static final String QUICK = "-XX:TieredStopAtLevel=1";

  /** The two ways to get a session in a terminal. */
  public enum Host {
    SHELL,
    STOCK;

    List<String> command() {
      return this == SHELL
          ? List.of(HOME.resolve("beamlab").toString())
          : List.of(
              jshell(),
              "-J" + QUICK,
              "-R" + QUICK,
              "--startup",
              HOME.resolve("startup.jsh").toString(),
              "-");
    }
  }

  private static final String CLOSED = "<<closed>>";

  private final Process process;
  private final Writer keyboard;
  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
  private final String greeting;
  private int turns;

  public Prompt(Host host, Path directory) {
    this(process(directory, host.command()));
  }

  public Prompt(ProcessBuilder builder) {
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    keyboard = process.outputWriter(UTF_8);
    BufferedReader screen = process.inputReader(UTF_8);
    Thread reader =
        new Thread(
            () -> {
              screen.lines().forEach(lines::add);
              lines.add(CLOSED);
            });
    reader.setDaemon(true);
    reader.start();
    greeting = type("");
  }

  /** The jshell of the JDK that runs the tests. */
  public static String jshell() {
    return Path.of(System.getProperty("java.home"), "bin", "jshell").toString();
  }

  /** A command on this JDK, kept from Google's metadata server, with its output in one stream. */
  public static ProcessBuilder process(Path directory, List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("NO_GCE_CHECK", "true");
    builder.environment().put("LC_ALL", "C.UTF-8");
    builder.environment().put("BEAMLAB_JAVA_OPTIONS", QUICK);
    builder.environment().remove("COLUMNS");
    return builder.directory(directory.toFile()).redirectErrorStream(true);
  }

  /** What was printed before the first prompt. */
  public String greeting() {
    return greeting;
  }

  /** Types lines, and returns all that they print, less the shell's echo of values. */
  public String type(String source) {
    return typeWithEcho(source).replaceAll("(?m)^[\\w$]+ ==> .*\n", "");
  }

  /** Types lines, and returns all that they print. */
  public String typeWithEcho(String source) {
    // Numbered, because /env and /reload run the earlier ones again.
    String end = "<<end " + turns++ + ">>";
    press(source + "\nSystem.out.println(\"" + end + "\");\n");
    return readUntil(line -> line.endsWith(end));
  }

  /** Sends keys without waiting. */
  public void press(String keys) {
    try {
      keyboard.write(keys);
      keyboard.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for a line, and returns those before it. */
  public String readUntil(Predicate<String> last) {
    StringBuilder output = new StringBuilder();
    for (String line = next(output); !last.test(line); line = next(output)) {
      output.append(line).append('\n');
    }
    return output.toString();
  }

  private String next(StringBuilder soFar) {
    String line;
    try {
      line = lines.poll(2, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    if (line == null || line.equals(CLOSED)) {
      throw new AssertionError("The shell " + (line == null ? "hung" : "ended") + ":\n" + soFar);
    }
    return line;
  }

  @Override
  public void close() throws IOException, InterruptedException {
    try {
      keyboard.close();
      process.waitFor(20, TimeUnit.SECONDS);
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
