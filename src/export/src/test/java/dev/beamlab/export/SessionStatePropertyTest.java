package dev.beamlab.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.export.check.JobCheck;
import dev.beamlab.remote.shipping.ShippedClasses;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.fixture.LocalSession;
import dev.beamlab.session.fixture.Worker;
import dev.beamlab.session.steps.Slice;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.DateTimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Changes a session's state at random, and finds that a cached look, a shipped job and an export
 * each give what a fresh look does, or are refused. {@code -Dseed} and {@code -Drounds} try more.
 */
class SessionStatePropertyTest {
  /** Something that a step can read, and a statement that sets it to {@code #}, at first 1. */
  private record State(String read, String set) {}

  private static final String DECLARATIONS =
      """
      import dev.beamlab.export.Jobs;
      int plain = 1;
      var list = new ArrayList<>(List.of(1));
      var other = list;
      class Conf implements Serializable { transient int hidden = 1; static int shared = 1; }
      var conf = new Conf();
      enum Mode { ON; int level = 1; }
      class Lookup { static final Map<String, Optional<Integer>> ALL = new HashMap<>(Map.of("x", Optional.of(1))); }
      var bytes = java.nio.ByteBuffer.wrap(new byte[] {1});
      var text = new StringBuilder("1");
      var clock = java.time.format.DateTimeFormatter.ofPattern("H").withZone(java.time.ZoneOffset.ofHours(1));
      var decimals = new java.text.DecimalFormat("0.0", java.text.DecimalFormatSymbols.getInstance(Locale.ROOT));
      int rate() { return 1; }
      java.util.function.Function<Integer, Integer> first = n -> n * rate();
      var composed = first.andThen(n -> n + 1);
      var sink = new HashMap<>(Map.of("x", new ArrayList<String>()));
      var digits = java.util.regex.Pattern.compile("1");
      """;

  private static final List<State> STATES =
      List.of(
          new State("plain", "plain = #;"),
          new State("list", "list.set(0, #);"),
          new State("list == other", "other = # == 1 ? list : new ArrayList<>(list);"),
          new State("conf.hidden", "conf.hidden = #;"),
          new State("Conf.shared", "Conf.shared = #;"),
          new State("Mode.ON.level", "Mode.ON.level = #;"),
          new State("Lookup.ALL.get(x)", "Lookup.ALL.put(\"x\", Optional.of(#));"),
          new State("bytes.get(0)", "bytes.put(0, (byte) #);"),
          new State("text.toString()", "text.replace(0, 1, \"#\");"),
          new State(
              "clock.format(java.time.Instant.EPOCH)",
              "clock = clock.withZone(java.time.ZoneOffset.ofHours(#));"),
          new State("decimals.format(1.2345)", "decimals.setMaximumFractionDigits(#);"),
          new State("composed.apply(1)", "int rate() { return #; }"),
          new State("sink.get(x).add(x) + \"\" + sink", "sink.get(\"x\").add(\"#\");"),
          new State(
              "digits.matcher(\"1\").matches()",
              "digits = java.util.regex.Pattern.compile(\"#\");"),
          new State("acme.Rates.scale(1)", "acme.Rates.factor = #;"),
          new State(
              "System.getProperty(\"state.mode\")",
              "{ System.setProperty(\"state.mode\", \"#\"); }"),
          new State(
              "java.time.Instant.EPOCH.atZone(java.time.ZoneId.systemDefault()).getHour()",
              "TimeZone.setDefault(TimeZone.getTimeZone(\"GMT+#\"));"),
          new State(
              "String.format(\"%,.1f\", 1e3)",
              "Locale.setDefault(List.of(Locale.US, Locale.GERMANY, Locale.ITALY).get(# - 1));"));

  private final TimeZone zone = TimeZone.getDefault();
  private final DateTimeZone jodaZone = DateTimeZone.getDefault();
  private final Locale locale = Locale.getDefault();
  private final Map<String, Integer> outcomes = new TreeMap<>();
  @TempDir Path directory;

  @Test
  void everyWayToAResultGivesThatOfAFreshLookOrIsRefused() throws Exception {
    Random random = new Random(Long.getLong("seed", 1));
    List<State> order = new ArrayList<>(STATES);
    try (LocalSession session = new LocalSession()) {
      Path added =
          session.addClass(
              "Rates",
              "package acme; public class Rates { public static int factor = 1; public static int scale(int n) { return n * factor; } }");
      session.eval(DECLARATIONS + "ProcessFunction<String, String> f; PCollection<String> out;");
      for (int round = 0; round < Integer.getInteger("rounds", STATES.size() / 2); round++) {
        // Two at a time, so that every one is read.
        int first = 2 * round % order.size();
        if (first == 0) {
          Collections.shuffle(order, random);
        }
        List<State> read = order.subList(first, first + 2);
        String body =
            read.stream()
                .map(s -> "(" + s.read + ")")
                .collect(Collectors.joining(" + \" \" + ", "\"\" + ", ""));
        session.eval("f = x -> " + body + ";");
        session.eval(
            "out = Pipeline.create().apply(Create.of(\"x\")).apply(MapElements.into(TypeDescriptors.strings()).via(f));");
        session.eval("cache(out);");
        StringBuilder story = new StringBuilder(body);
        for (State changed :
            List.of(read.get(random.nextInt(2)), STATES.get(random.nextInt(STATES.size())))) {
          String change = changed.set.replace("#", "" + (1 + random.nextInt(3)));
          session.eval(change);
          story.append(" after ").append(change);
        }
        compare(session, added, story.toString());
      }
    } finally {
      inANewJvmsDefaults();
    }
    assertThat(outcomes).as("each way must both answer and refuse").hasSize(6);
  }

  private void compare(LocalSession session, Path added, String story) throws Exception {
    session.screen().notices().clear();
    Object cached = session.eval("collect(out).get(0)");
    boolean hit = session.screen().notices().get(0).startsWith("From the cache");
    outcomes.merge(hit ? "cache used" : "cache dropped", 1, Integer::sum);
    Object fresh = session.eval("uncache(out); collect(out).get(0)");
    assertThat(cached).as("cached %s", story).isEqualTo(fresh);

    try {
      Slice slice =
          Slice.of(
              session.eval("Objects.requireNonNull(out)", PCollection.class), Slice.Shortcuts.NONE);
      ShippedClasses classes =
          new ShippedClasses(session.session().holders(), slice, List.of(), true);
      Worker worker = new Worker(classes.entries(), session.eval("Objects.requireNonNull(f)"));
      assertThat(elsewhere(worker::result)).as("shipped %s", story).isEqualTo(fresh);
      outcomes.merge("shipped", 1, Integer::sum);
    } catch (SessionError refused) {
      assertThat(refused).hasMessageStartingWith("Nothing was sent");
      outcomes.merge("shipping refused", 1, Integer::sum);
    }

    try {
      JobCheck.Passed job = session.eval("Jobs.check(out)", JobCheck.Passed.class);
      assertThat(elsewhere(() -> runMain(job, added)))
          .as("exported %s", story)
          .endsWith(fresh + "\n");
      outcomes.merge("exported", 1, Integer::sum);
    } catch (SessionError refused) {
      assertThat(refused).hasMessageStartingWith("Nothing was exported");
      outcomes.merge("export refused", 1, Integer::sum);
    }
  }

  /** Compiles the job's source and returns what its main prints, with no class of the session's. */
  private String runMain(JobCheck.Passed job, Path added) throws Exception {
    Path classes = Files.createTempDirectory(directory, "job");
    String name = job.job().path();
    Path source =
        Files.writeString(
            classes.resolve(Path.of(name).getFileName() + ".java"), job.compiled().source());
    String path = added + File.pathSeparator + System.getProperty("java.class.path");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    path,
                    "-d",
                    classes.toString(),
                    source.toString()))
        .isZero();
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream out = System.out;
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    URL[] urls = {classes.toUri().toURL(), added.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(urls, getClass().getClassLoader())) {
      System.setOut(new PrintStream(printed, true, UTF_8));
      Thread.currentThread().setContextClassLoader(loader);
      loader
          .loadClass(name.replace('/', '.'))
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
    } finally {
      System.setOut(out);
      Thread.currentThread().setContextClassLoader(before);
      // Its main has registered its options for the whole JVM.
      PipelineOptionsFactory.resetCache();
    }
    return printed.toString(UTF_8);
  }

  /** Does some work with the defaults of a new JVM, and then brings back the session's. */
  private String elsewhere(Callable<String> work) throws Exception {
    TimeZone sessionZone = TimeZone.getDefault();
    Locale sessionLocale = Locale.getDefault();
    String mode = System.getProperty("state.mode");
    inANewJvmsDefaults();
    try {
      return work.call();
    } finally {
      inANewJvmsDefaults();
      TimeZone.setDefault(sessionZone);
      Locale.setDefault(sessionLocale);
      if (mode != null) {
        System.setProperty("state.mode", mode);
      }
    }
  }

  private void inANewJvmsDefaults() {
    TimeZone.setDefault(zone);
    DateTimeZone.setDefault(jodaZone);
    Locale.setDefault(locale);
    System.clearProperty("state.mode");
  }
}
