package dev.beamlab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.session.Kit;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The wait for a first three-element result in each terminal host: from launch, and after a pause.
 */
final class LaunchSuite implements Suite {
  /** How long a user sits at a new prompt before typing. */
  static final long IDLE_MILLIS = 3000;

  private static final String PIPELINE =
      """
      var p = Pipeline.create();
      var doubled = p.apply(Create.of(1, 2, 3)).apply(MapElements.into(TypeDescriptors.strings()).via(n -> "result " + 2 * n));
      """;
  private static final String LOOK = PIPELINE + "show(doubled);\n";
  private static final String PRINT =
      PIPELINE
          + "doubled.apply(Filter.by(s -> { System.out.println(s); return true; })).getPipeline().run();\n";

  private record Host(String name, String input, ProcessBuilder command) {}

  private interface Timing {
    double seconds(Host host) throws IOException, InterruptedException;
  }

  @Override
  public void run(Track track) throws Exception {
    String beamlabs = ".*(beamlab|extensions).*";
    String beamsImports =
        Kit.imports()
            .lines()
            .filter(line -> !line.matches(beamlabs))
            .collect(Collectors.joining("\n"));
    Programs programs = track.programs();
    Host shell = new Host("./beamlab", LOOK, programs.beamlab());
    Host direct =
        stock("jshell, DirectRunner's jars", programs.directRunnerJars(), beamsImports, track);
    Host startup = new Host("startup.jsh", LOOK, programs.stockShell(true));
    Host same = stock("jshell, the same jars", programs.kitJars(), Kit.imports(), track);
    // These fill the disk cache and make the class-data archive.
    fromLaunch(shell);
    fromLaunch(direct);
    race(track, "Launch to first result", 5, LaunchSuite::fromLaunch, shell, direct)
        .faster(shell.name(), direct.name(), 3);
    race(track, "Launch to first result in stock jshell", 3, LaunchSuite::fromLaunch, startup, same)
        .within(startup.name(), same.name(), 1);
    String idle = "First pipeline and result, after three idle seconds at a new prompt";
    race(track, idle, 3, LaunchSuite::afterIdling, shell, direct)
        .faster(shell.name(), direct.name(), 10);
  }

  /** The two take turns, so that a busy moment costs both. */
  private static Race race(Track track, String title, int runs, Timing timing, Host ours, Host peer)
      throws IOException, InterruptedException {
    double[] our = new double[runs];
    double[] their = new double[runs];
    for (int i = 0; i < runs; i++) {
      our[i] = timing.seconds(ours);
      their[i] = timing.seconds(peer);
    }
    Race race = track.race(title);
    race.add(ours.name(), our);
    race.add(peer.name(), their);
    return race;
  }

  private static double fromLaunch(Host host) throws IOException, InterruptedException {
    long start = System.nanoTime();
    return untilResult(host, host.command().start(), start);
  }

  /** A pipe shows no prompt, but a session with no input ends where it would have shown one. */
  private static double afterIdling(Host host) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process empty = host.command().start();
    empty.getOutputStream().close();
    empty.waitFor();
    long toPrompt = (System.nanoTime() - start) / 1_000_000;
    Process process = host.command().start();
    Thread.sleep(toPrompt + IDLE_MILLIS);
    return untilResult(host, process, System.nanoTime());
  }

  private static double untilResult(Host host, Process process, long start)
      throws IOException, InterruptedException {
    try (Writer keyboard = process.outputWriter(UTF_8)) {
      keyboard.write(host.input());
    }
    List<String> seen = new ArrayList<>();
    try (BufferedReader screen = process.inputReader()) {
      for (String line = screen.readLine(); line != null; line = screen.readLine()) {
        seen.add(line);
        if (seen.containsAll(List.of("result 2", "result 4", "result 6"))) {
          double seconds = (System.nanoTime() - start) / 1e9;
          screen.transferTo(Writer.nullWriter());
          process.waitFor();
          return seconds;
        }
      }
    }
    throw new IllegalStateException(host.name() + " gave no result: " + seen);
  }

  private static Host stock(String name, String classPath, String imports, Track track)
      throws IOException {
    Path startup = Files.writeString(Files.createTempFile(track.scratch(), "", ".jsh"), imports);
    return new Host(
        name,
        PRINT,
        Programs.jdk("jshell", "--class-path", classPath, "--startup", startup.toString(), "-"));
  }
}
