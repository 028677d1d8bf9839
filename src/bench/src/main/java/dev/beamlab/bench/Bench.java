package dev.beamlab.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code ./beamlab bench}. */
@Command(
    name = "beamlab bench",
    mixinStandardHelpOptions = true,
    description = "Times every workload beside its peers and prints the ratios.")
public final class Bench implements Callable<Integer> {
  @Parameters(paramLabel = "SUITE", description = "The suites to run; all by default.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--sources", description = "A zip of real text (default: ${DEFAULT-VALUE}).")
  private Path sources = Path.of(System.getProperty("java.home"), "lib", "src.zip");

  public static void main(String[] args) {
    System.exit(new CommandLine(new Bench()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Map<String, Suite> suites = new TreeMap<>();
    ServiceLoader.load(Suite.class).forEach(suite -> suites.put(suite.name(), suite));
    if (!suites.keySet().containsAll(names)) {
      System.err.println("The suites are " + String.join(", ", suites.keySet()) + ".");
      return 2;
    }
    if (!names.isEmpty()) {
      suites.keySet().retainAll(names);
    }
    System.out.printf(
        "Java %s on %s, %d cores%n",
        Runtime.version(),
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors());
    Path scratch = Files.createTempDirectory("beamlab-bench");
    try {
      Track track = new Track(scratch, sources, Path.of(System.getProperty("beamlab.home", ".")));
      for (Suite suite : suites.values()) {
        suite.run(track);
      }
      System.out.println("\n" + track.summary());
      return 0;
    } finally {
      try (Stream<Path> files = Files.walk(scratch)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
