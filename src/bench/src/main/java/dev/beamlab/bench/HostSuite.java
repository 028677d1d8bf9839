package dev.beamlab.bench;

import static dev.beamlab.bench.Programs.jdk;
import static dev.beamlab.bench.Programs.output;

import dev.beamlab.bench.Features.Feature;
import dev.beamlab.bench.Features.Needs;
import dev.beamlab.kernel.client.KernelClient;
import dev.beamlab.session.Kit;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Each feature's first use in a session and its later ones, in every host. The session itself notes
 * the time from the end of one snippet to the end of the next, so compiling and drawing count.
 */
final class HostSuite implements Suite {
  private static final int USES = 3;
  private static final Pattern LAP = Pattern.compile("(?s)(.*?)<lap ([^>]+) (\\d+)>");
  private static final String STOPWATCH =
      """
      static long[] since = {0};
      static void lap(String title) { System.out.println("<lap " + title + " " + (System.nanoTime() - since[0]) + ">"); since[0] = System.nanoTime(); }
      static void print(Object value) { System.out.println(value); }
      """;

  /** What a program with no session writes in place of the verbs. */
  private static final String PLAIN_VERBS =
      """
      static <T> List<T> collect(PCollection<T> pc) {
        Map<Integer, List<T>> parts = new ConcurrentSkipListMap<>();
        run(pc.apply(dev.beamlab.engine.Tap.all(n -> { List<T> part = new ArrayList<>(); parts.put(n, part); return e -> part.add(e.getValue()); })));
        return parts.values().stream().flatMap(List::stream).toList();
      }
      static <T> List<T> take(PCollection<T> pc, int n) {
        List<T> first = new ArrayList<>();
        run(pc.apply(dev.beamlab.engine.Tap.first(n, e -> first.add(e.getValue()))));
        return first;
      }
      static void run(POutput output) { FusedRunner.create().run(output.getPipeline()); }
      """;

  /** Runs the declarations and then the snippets in a new process, and gives all that it shows. */
  private interface Start {
    String run(String declarations, List<String> snippets) throws Exception;
  }

  private record Host(String name, Needs meets, Start start) {
    boolean has(Feature feature) {
      return feature.needs().compareTo(meets) <= 0;
    }
  }

  /** What one snippet showed, and how long it took. */
  private record Lap(String shown, double seconds) {}

  @Override
  public void run(Track track) throws Exception {
    Programs programs = track.programs();
    List<Host> hosts =
        List.of(
            new Host("Shell", Needs.SOURCE, typing(track, programs.beamlab())),
            new Host("Stock jshell", Needs.SESSION, typing(track, programs.stockShell(true))),
            new Host("Kernel", Needs.SOURCE, notebook(programs)),
            new Host("Plain program", Needs.LIBRARY, program(track)));
    race(track, hosts, Features.of(track));
    race(track, hosts, List.of(Features.SQL));

    Race race = track.race("Completion of a method");
    race.addUses("Shell", () -> Completions.inTerminal(programs.beamlab()));
    race.addUses("Stock jshell", () -> Completions.inTerminal(programs.stockShell(false)));
    try (KernelClient kernel = Programs.kernel(plain(programs.beamlabKernel()))) {
      race.addUses("Kernel", () -> Completions.inKernel(kernel));
    }
  }

  private static void race(Track track, List<Host> hosts, List<Feature> features) throws Exception {
    Map<Host, Map<String, List<Lap>>> laps = new LinkedHashMap<>();
    for (Host host : hosts) {
      List<Feature> own = features.stream().filter(host::has).toList();
      if (!own.isEmpty()) {
        laps.put(host, use(host, own));
      }
    }
    for (Feature feature : features) {
      Race race = track.race(feature.title());
      laps.forEach(
          (host, byTitle) -> {
            if (host.has(feature)) {
              List<Lap> own = byTitle.getOrDefault(feature.title(), List.of());
              race.addUses(host.name(), () -> seconds(feature, own));
            }
          });
    }
  }

  /** The laps under each feature's title. */
  private static Map<String, List<Lap>> use(Host host, List<Feature> features) throws Exception {
    List<String> snippets = new ArrayList<>(List.of("lap(\"start\");"));
    for (Feature feature : features) {
      if (!feature.setUp().isEmpty()) {
        snippets.add(feature.setUp());
      }
      String snippet =
          "{ var p = Coders.register(Pipeline.create()); try { %s } finally { lap(%s); } }"
              .formatted(feature.code(), Features.literal(feature.title()));
      snippets.addAll(Collections.nCopies(USES, snippet));
    }
    Map<String, List<Lap>> laps = new HashMap<>();
    Matcher lap = LAP.matcher(host.start().run(STOPWATCH + Features.DECLARATIONS, snippets));
    while (lap.find()) {
      laps.computeIfAbsent(lap.group(2), title -> new ArrayList<>())
          .add(new Lap(lap.group(1), Long.parseLong(lap.group(3)) / 1e9));
    }
    return laps;
  }

  private static double[] seconds(Feature feature, List<Lap> laps) {
    Predicate<String> right = Pattern.compile(feature.shows()).asPredicate();
    if (laps.size() != USES || !laps.stream().map(Lap::shown).allMatch(right)) {
      throw new IllegalStateException("Expected " + feature.shows() + " each time in " + laps);
    }
    return laps.stream().mapToDouble(Lap::seconds).toArray();
  }

  private static Start typing(Track track, ProcessBuilder command) {
    return (declarations, snippets) -> {
      Path script = track.scratch().resolve("features.jsh");
      Files.writeString(script, declarations + String.join("\n", snippets) + "\n");
      return output(plain(command).redirectInput(script.toFile()));
    };
  }

  private static Start notebook(Programs programs) {
    return (declarations, snippets) -> {
      try (KernelClient kernel = Programs.kernel(plain(programs.beamlabKernel()))) {
        kernel.run(declarations);
        return snippets.stream().map(cell -> kernel.run(cell).text()).collect(Collectors.joining());
      }
    };
  }

  /** Compiles the snippets first, and runs them with the jars of a session, but no overlay. */
  private static Start program(Track track) {
    return (declarations, snippets) -> {
      Path source = track.scratch().resolve("Plain.java");
      Files.write(
          source,
          List.of(
              Kit.imports().replaceAll("import static .*", ""),
              "public class Plain {",
              declarations + PLAIN_VERBS,
              "public static void main(String[] args) throws Exception {",
              String.join("\n", snippets) + "}}"));
      String jars = track.scratch() + File.pathSeparator + track.programs().kitJars();
      return output(jdk("javac", "-proc:none", "-cp", jars, source.toString()))
          + output(jdk("java", "-cp", jars, "Plain"));
    };
  }

  private static ProcessBuilder plain(ProcessBuilder command) {
    command.environment().remove("BEAMLAB_WITH");
    return command;
  }
}
