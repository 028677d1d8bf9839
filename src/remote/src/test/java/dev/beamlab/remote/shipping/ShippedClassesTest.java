package dev.beamlab.remote.shipping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.session.fixture.LocalSession;
import dev.beamlab.session.fixture.Worker;
import dev.beamlab.session.steps.Slice;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.DateTimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShippedClassesTest {
  private static final TimeZone ZONE = TimeZone.getDefault();
  private static final DateTimeZone JODA_ZONE = DateTimeZone.getDefault();
  private static final Locale LOCALE = Locale.getDefault();
  private static LocalSession session;
  private static ShippedClasses classes;

  @BeforeAll
  static void open() throws IOException {
    session = new LocalSession();
    session.addClass(
        "Rates",
        "package acme; public class Rates { public static int factor = 1; public static int scale(int n) { return n * factor; } }");
    session.eval(
        Worker.SHIP
            + """
            var sink = new HashMap<String, List<String>>(Map.of("x", new ArrayList<>(List.of("a"))));
            var rates = Map.of("x", "low");
            class Till implements Serializable { int n; List<String> log = new ArrayList<>(); void ring() { n++; } int total() { return n; } List<String> log() { return log; } }
            var till = new Till();
            void push(List<String> to, String s) { to.add(s); }
            int[][] grid = {{0}};
            var dice = new Random(1);
            SerializableFunction<String, Boolean> adder = sink.get("x")::add;
            SerializableFunction<List<String>, Boolean> clearer = list -> list.removeIf(s -> true);
            """);
  }

  @AfterAll
  static void close() {
    session.close();
  }

  @AfterEach
  void asANewJvmHasThem() {
    TimeZone.setDefault(ZONE);
    DateTimeZone.setDefault(JODA_ZONE);
    Locale.setDefault(LOCALE);
    System.clearProperty("shipped.mode");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          enum Mode { I { int k() { return k; } }; int k = 1; abstract int k(); } Mode.I.k = 7; | Mode.valueOf("I").k() | 7
          enum Op { NEG(n -> -n); final java.util.function.IntUnaryOperator f; Op(java.util.function.IntUnaryOperator f) { this.f = f; } } | Op.NEG.f.applyAsInt(2) | -2
          class Conf implements Serializable { transient int limit; } var confs = List.of(new Conf()); confs.get(0).limit = 5; | confs.get(0).limit | 5
          class Base { int k = 1; } class Sub extends Base implements Serializable {} var sub = new Sub(); sub.k = 5; | List.of(sub).get(0).k | 5
          var a = new ArrayList<String>(); var b = a; var both = List.of(a); | a == b && both.get(0) == b | true
          class One implements Serializable { static final One ONLY = new One(); int k; } var one = One.ONLY; one.k = 3; | (one == One.ONLY) + " " + One.ONLY.k | true 3
          class Fixed { static final java.time.format.DateTimeFormatter F = java.time.format.DateTimeFormatter.ISO_DATE; static final ThreadLocal<String> T = ThreadLocal.withInitial(() -> "t"); } | Fixed.F.format(java.time.LocalDate.EPOCH) + Fixed.T.get() | 1970-01-01t
          class Lazy { static Object lock; static boolean get() { if (lock == null) lock = new Object(); return true; } } Lazy.get(); | Lazy.get() | true
          record Leg(int km) implements Serializable { int miles() { return km * perKm; } } int perKm = 2; record Trip(List<Leg> legs) implements Serializable {} var trip = new Trip(List.of(new Leg(4))); | trip.legs().get(0).miles() | 8
          int checked(int n) { assert n > 0; return n; } | checked(1) | 1
          interface Named { String name(); } class Plain { public String name() { return "p"; } } class Both extends Plain implements Named {} | ((Named) new Both()).name() | p
          class Shout extends com.fasterxml.jackson.databind.util.StdConverter<String, String> { public String convert(String s) { return s + mark; } } String mark = "!"; record Cry(@com.fasterxml.jackson.databind.annotation.JsonSerialize(converter = Shout.class) String s) {} | new com.fasterxml.jackson.databind.ObjectMapper().writeValueAsString(new Cry(x)) | {"s":"x!"}
          acme.Rates.factor = 10; | acme.Rates.scale(3) | 30
          System.setProperty("shipped.mode", "4"); | System.getProperty("shipped.mode") + Long.getLong("shipped.mode", 9) + System.getProperty("shipped.none", "-") | 44-
          Locale.setDefault(Locale.GERMANY); | String.format("%.1f", 0.5) | 0,5
          TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo")); | new java.text.SimpleDateFormat("HH").format(new java.util.Date(0)) | 09
          ; | { var own = new ArrayList<>(sink.get(x)); own.add(rates.get(x)); Collections.sort(own); push(own, "z"); return own; } | [a, low, z]
          ; | { var by = new HashMap<String, Set<String>>(); by.computeIfAbsent(rates.get(x), k -> new HashSet<>()).add(x); return by; } | {low=[x]}
          ; | { var mine = new Till(); mine.log.addAll(sink.values().stream().flatMap(List::stream).collect(Collectors.toList())); mine.ring(); return mine.total() + till.total(); } | 1
          """)
  void aWorkerGetsWhatALookSaw(String setUp, String body, String expected) throws Exception {
    session.eval(setUp);
    Worker worker = ship(body, true);
    asANewJvmHasThem();
    assertThat(worker.result()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sink.get(x).add(x) | sink
          { var alias = sink; alias.clear(); return 0; } | sink
          { push(sink.get(x), x); return 0; } | sink
          { sink.forEach((k, list) -> list.add(k)); return 0; } | sink
          { sink.values().stream().forEach(List::clear); return 0; } | sink
          { for (var entry : sink.entrySet()) entry.setValue(null); return 0; } | sink
          { var keys = sink.keySet().iterator(); keys.next(); keys.remove(); return 0; } | sink
          new ArrayList<>(sink.values()).get(0).remove(x) | sink
          { Collections.reverse(sink.get(x)); return 0; } | sink
          { Stream.of(x).forEach(sink.get(x)::add); return 0; } | sink
          Stream.of(x).collect(Collectors.toCollection(() -> sink.get(x))) | sink
          clearer.apply(sink.get(x)) | sink
          adder.apply(x) | adder
          { till.ring(); return 0; } | till
          till.log().add(x) | till
          { var mine = new Till(); mine.log = sink.get(x); return mine.log.add(x); } | sink
          grid[0][0]++ | grid
          { Arrays.fill(grid[0], 1); return 0; } | grid
          dice.nextInt() | dice
          rates = null | rates
          """)
  void codeThatChangesAVariableByAnyRouteIsRefused(String body, String variable) {
    assertThatThrownBy(() -> ship(body, true))
        .hasMessageContaining("changes the session variable " + variable + ",");
  }

  @Test
  void aStaticFieldThatCanNeitherBeSentNorMadeAgainIsRefused() throws Exception {
    session.eval(
        "class Lookup { static final Map<String, Optional<String>> M = new HashMap<>(); }");
    assertThat(ship("Lookup.M.get(x)", true).result()).isEqualTo("null");
    session.eval("Lookup.M.put(\"x\", Optional.of(\"found\"));");
    assertThatThrownBy(() -> ship("Lookup.M.get(x)", true))
        .hasMessageContainingAll("Nothing was sent", "Lookup.M", "Optional");
  }

  @Test
  void aPropertyWhoseNameIsWorkedOutIsRefused() {
    assertThatThrownBy(() -> ship("System.getProperty(x)", true))
        .hasMessageContainingAll("Nothing was sent", "System.getProperty", "into a variable");
  }

  @Test
  void aSharedJvmKeepsItsZoneAndTheJobFails() throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
    Worker worker = ship("java.time.ZoneId.systemDefault()", false);
    asANewJvmHasThem();
    assertThatThrownBy(worker::result)
        .rootCause()
        .hasMessageContaining("Pacific/Chatham in the session");
    assertThat(TimeZone.getDefault()).isEqualTo(ZONE);
  }

  @Test
  void aPasswordBesideWhatIsReadStaysHome() throws Exception {
    session.eval(
        """
        class Db { static String password; static String first = "secret1"; static final String FIXED = "secret2";
          static String host() { return "db1"; } static String login() { return password + first + "secret3"; } }
        class Account implements Serializable { String user = "ann", key; transient String token; String getKey() { return key + token; } }
        record Server(String host, String password, Account account) implements Serializable {}
        enum Stage { LIVE; String region, key; }
        var server = new Server("db2", "secret5", new Account());
        { Db.password = "secret6"; server.account().key = "secret4"; server.account().token = "secret7"; Stage.LIVE.region = "eu"; Stage.LIVE.key = "secret8"; }
        { System.setProperty("shipped.mode", "live"); System.setProperty("shipped.password", "secret9"); }
        """);
    Worker worker =
        ship(
            "Db.host() + server.host() + server.account().user + Stage.LIVE.region + System.getProperty(\"shipped.mode\")",
            true);
    System.clearProperty("shipped.password");
    assertThat(worker.result()).isEqualTo("db1db2anneulive");
    assertThat(classes.variables()).containsExactly("Stage.LIVE.region", "server");
    assertThat(classes.settings()).containsExactly("shipped.mode");
    assertThat(worker.sent()).doesNotContainPattern("secret\\d");
    assertThat(ship("server", true).result()).contains("secret5");
  }

  private static Worker ship(String body, boolean ownJvm) throws IOException {
    List<?> step = session.eval("ship(x -> " + body + ")", List.class);
    Slice slice = Slice.of((PCollection<?>) step.get(1), Slice.Shortcuts.NONE);
    classes = new ShippedClasses(session.session().holders(), slice, List.of(), ownJvm);
    return new Worker(classes.entries(), step.get(0));
  }
}
