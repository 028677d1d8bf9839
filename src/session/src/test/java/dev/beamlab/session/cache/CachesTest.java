package dev.beamlab.session.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.session.fixture.LocalSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CachesTest {
  private static final TimeZone ZONE = TimeZone.getDefault();
  private static final Locale LOCALE = Locale.getDefault();

  @TempDir static Path dir;
  private static LocalSession session;
  private static List<String> notices;

  @BeforeAll
  static void open() throws IOException {
    session = new LocalSession();
    notices = session.screen().notices();
    session.addClass(
        "Rates",
        "package acme; public class Rates { public static int factor = 1; public static int scale(int n) { return n * factor; } }");
    session.eval(
        """
        PCollection<String> kept;
        PCollection<String> map(ProcessFunction<Long, Object> f) {
          return Pipeline.create().apply(Create.of(0L)).apply("Map", MapElements.into(TypeDescriptors.strings()).via((ProcessFunction<Long, String>) x -> "" + f.apply(x)));
        }
        """
            + "String dir = \""
            + dir
            + "/\";");
  }

  @AfterAll
  static void close() {
    session.close();
    TimeZone.setDefault(ZONE);
    Locale.setDefault(LOCALE);
  }

  @Test
  void aCacheDoesNotLetAWriteReplaceItsOwnInput() throws IOException {
    Files.writeString(dir.resolve("own.csv"), "n\n01\n");
    session.eval("var own = Pipeline.create().apply(Tables.read(dir + \"own.csv\")); cache(own);");
    assertThatThrownBy(() -> session.eval("run(own.apply(Tables.write(dir + \"own.csv\")));"))
        .hasMessageContaining("is an input of the step");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          var fmt = java.time.format.DateTimeFormatter.ofPattern("HH").withZone(java.time.ZoneId.of("UTC")); | fmt.format(java.time.Instant.EPOCH) | fmt = fmt.withZone(java.time.ZoneId.of("America/New_York")); | 19 | variable fmt
          boolean ok(Long x) { return true; } var rule = ((java.util.function.Predicate<Long>) x -> ok(x)).and(x -> x >= 0); | rule.test(x) | boolean ok(Long x) { return false; } | false | method ok
          enum Mode { I; int k = 1; } | Mode.I.k | Mode.I.k = 7; | 7 | variable Mode.I
          enum Level { A; int k = 1; } | Level.valueOf("A").k | Level.A.k = 7; | 7 | variable Level.A
          class Conf implements Serializable { transient int k = 1; } var conf = new Conf(); | conf.k | conf.k = 7; | 7 | variable conf
          var bytes = java.nio.ByteBuffer.allocate(4); | bytes.get(2) | bytes.put(2, (byte) 7); | 7 | variable bytes
          var one = new ArrayList<String>(); var two = one; | one == two | two = new ArrayList<>(); | false | variable two
          System.setProperty("caches.mode", "a"); | System.getProperty("caches.mode") | System.setProperty("caches.mode", "b"); | b | the system property caches.mode
          String key = "caches.key"; | System.getProperty(key) | System.setProperty(key, "b"); | b | the system property caches.key
          acme.Rates.factor = 1; | acme.Rates.scale(3) | acme.Rates.factor = 10; | 30 | variable acme.Rates.factor
          Locale.setDefault(Locale.US); | String.format("%.1f", 0.5) | Locale.setDefault(Locale.GERMANY); | 0,5 | the locale
          TimeZone.setDefault(TimeZone.getTimeZone("UTC")); | java.time.ZoneId.systemDefault() | TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo")); | Asia/Tokyo | the time zone
          """)
  void isDroppedForAChangeToAnythingThatItsCodeReads(
      String setUp, String expression, String change, String expected, String culprit) {
    session.eval(setUp);
    cache(expression);
    session.eval("collect(kept)");
    assertThat(notices).singleElement().asString().startsWith("From the cache of kept");
    notices.clear();
    session.eval(change);
    assertThat(session.eval("collect(kept)")).isEqualTo(List.of(expected));
    assertThat(notices).containsExactly("Dropped the cache of kept: " + culprit + " changed.");
  }

  @Test
  void isDroppedForAChangeToAnObjectThatAStepHolds() {
    session.eval(
        """
        class Times implements ProcessFunction<Long, Object> { int by = 2; public Object apply(Long x) { return by; } }
        var times = new Times();
        cache(kept = map(times));
        times.by = 3;
        """);
    assertThat(session.eval("collect(kept)")).isEqualTo(List.of("3"));
  }

  @Test
  void outlastsTheUseOfAPatternALoggerAndAParser() {
    session.eval(
        """
        var digits = java.util.regex.Pattern.compile("[0-9]+");
        var log = org.slf4j.LoggerFactory.getLogger("birds");
        var json = new com.fasterxml.jackson.databind.ObjectMapper();
        class Db { static String password; static String host() { return "db1"; } static String login() { return password; } }
        """);
    cache(
        "{ log.debug(Db.host()); return digits.matcher(json.readTree(\"[4]\").toString()).find(); }");
    session.eval("json.writeValueAsString(Map.of(1, digits)); Db.password = \"unread\";");
    session.eval("run(kept.apply(TextIO.write().to(dir + \"plain\").withoutSharding()))");
    assertThat(notices).first().isEqualTo("From the cache of kept.");
    assertThat(dir.resolve("plain")).hasContent("true");
  }

  @Test
  void isNotUsedOnceItReadsSomethingThatCannotBeSeen() {
    session.eval("var pool = java.util.concurrent.Executors.newCachedThreadPool();");
    cache("pool.isShutdown()");
    session.eval("pool.shutdown();");
    assertThat(session.eval("collect(kept)")).isEqualTo(List.of("true"));
    assertThat(notices).singleElement().asString().contains("variable pool", "cannot be seen");
  }

  @Test
  void aLookSaysWhatItCannotCheckAndRunDoesNotWriteFromIt() throws IOException {
    Files.writeString(dir.resolve("rate"), "old");
    cache("Files.readString(Path.of(dir, \"rate\"))");
    Files.writeString(dir.resolve("rate"), "new");
    assertThat(session.eval("collect(kept)")).isEqualTo(List.of("old"));
    session.eval("run(kept.apply(TextIO.write().to(dir + \"rated\").withoutSharding()))");
    assertThat(dir.resolve("rated")).hasContent("new");
    String why = "step \"Map\" uses Files.readString, which may give something else by now.";
    assertThat(notices)
        .startsWith("From the cache of kept; " + why, "Not writing from the cache of kept: " + why);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          System.getProperty("caches.unset") | System.getProperty
          System.getenv("HOME") | System.getenv
          org.h2.engine.SysProperties.CHECK | SysProperties.CHECK
          java.time.LocalDate.now() | LocalDate.now
          x > 0 ? java.sql.DriverManager.getConnection("jdbc:none") : "" | DriverManager.getConnection
          x > 0 ? new Scanner(new File("f")).next() : "" | new Scanner
          """)
  void runComputesAgainWhatMayComeFromOutside(String expression, String call) {
    cache(expression);
    session.eval("run(kept.apply(TextIO.write().to(dir + \"outside\").withoutSharding()))");
    assertThat(notices).first().asString().startsWith("Not writing from the cache").contains(call);
  }

  private static void cache(String body) {
    session.eval("cache(kept = map(x -> " + body + "));");
    notices.clear();
  }
}
