package dev.beamlab.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code ./beamlab bench}. */
@Command(
    name = "beamlab bench",
    mixinStandardHelpOptions = true,
    description =
        "Times every workload beside its peers. Prints Markdown tables, and progress on the"
            + " standard error. Exits with 1 if anything failed or two answers differed.")
public final class Bench implements Callable<Integer> {
  /** These take so long that they run only when they are named. */
  private static final List<String> LONG = List.of("soak", "spill", "state");

  @Parameters(
      paramLabel = "SUITE",
      description = "The suites; by default all but soak, spill and state.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Of the contenders in JVMs of their own, those whose 'workload / name' has it.")
  private Pattern only = Pattern.compile("");

  @Option(names = "--scale", description = "Multiplies input sizes; 0.02 makes a quick trial.")
  private double scale = 1;

  @Option(
      names = "--longer",
      paramLabel = "FACTOR",
      description = "Multiplies the time for which a JVM repeats its runs; 6 lets the JIT finish.")
  private double longer = 1;

  @Option(
      names = "--sources",
      paramLabel = "ZIP",
      description = "Real text; by default lib/src.zip of this JDK or of one beside it.")
  private @Nullable Path sources;

  @Option(
      names = "--vega",
      paramLabel = "DIR",
      description = "The data directory of vega-datasets 3.2.1; by default npm fetches it.")
  private @Nullable Path vega;

  public static void main(String[] args) {
    System.exit(new CommandLine(new Bench()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Map<String, Suite> suites = new TreeMap<>();
    suites.put("coders", new CoderSuite());
    suites.put("editing", new EditingSuite());
    suites.put("engine", new EngineSuite());
    suites.put("formats", new FormatSuite());
    suites.put("hosts", new HostSuite());
    suites.put("jdbc", new JdbcSuite());
    suites.put("joins", new JoinSuite());
    suites.put("kernel", new KernelSuite());
    suites.put("launch", new LaunchSuite());
    suites.put("scaling", new ScalingSuite());
    suites.put("shipping", new ShippingSuite());
    suites.put("soak", new SoakSuite());
    suites.put("spill", new SpillSuite());
    suites.put("state", new StateSuite());
    suites.put("sql", new SqlSuite());
    suites.put("tables", new TableSuite());
    suites.put("verbs", new VerbsSuite());
    if (!suites.keySet().containsAll(names)) {
      System.err.println("The suites are " + String.join(", ", suites.keySet()) + ".");
      return 2;
    }
    suites.keySet().removeIf(name -> names.isEmpty() ? LONG.contains(name) : !names.contains(name));
    System.out.printf(
        "Java %s on %s, %d cores%s.%n",
        Runtime.version(),
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors(),
        scale == 1 ? "" : ", with inputs scaled by " + scale);
    Path home = Path.of(System.getProperty("beamlab.home", "."));
    Path scratch = Files.createTempDirectory("beamlab-bench");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(scratch)));
    Report report = new Report();
    Inputs inputs = new Inputs(scratch, home, scale, sources, vega);
    Track track =
        new Track(
            scratch,
            new Programs(home, scratch),
            inputs,
            only,
            longer * Math.min(1, scale),
            report);
    for (Map.Entry<String, Suite> suite : suites.entrySet()) {
      long start = System.nanoTime();
      try {
        suite.getValue().run(track);
      } catch (Exception | LinkageError | AssertionError e) {
        report.fail(suite.getKey(), e);
      }
      System.err.printf("%s took %.0f s%n", suite.getKey(), (System.nanoTime() - start) / 1e9);
      System.out.print(report.takeTables(suite.getKey()));
    }
    System.out.print(report.summary());
    return report.hasFailures() ? 1 : 0;
  }

  private static void cleanUp(Path scratch) {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    FileUtils.deleteQuietly(scratch.toFile());
  }
}
