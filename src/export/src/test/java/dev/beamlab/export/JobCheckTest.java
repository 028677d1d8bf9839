package dev.beamlab.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.export.check.Expectations;
import dev.beamlab.export.check.JobCheck;
import dev.beamlab.export.select.Literals;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What passes the check, and what is refused on the way to it. */
class JobCheckTest extends InASession {
  @Test
  void aValueThatCannotBeComputedAgainIsFixedAndTheTestExpectsEveryElement() {
    long began = session.eval("long began = System.nanoTime();", Long.class);
    session.eval("var a = nums.apply(Filter.by(n -> n > 1 && began != 0));");
    JobCheck.Passed passed = session.eval("Jobs.check(a)", JobCheck.Passed.class);
    assertThat(passed.compiled().source()).contains(began + "L").doesNotContain("nanoTime", "$");
    assertThat(passed.notes())
        .containsExactly("Compiled and run afresh, it gives the session's result.");
    assertThat(passed.expected().lines().values()).containsExactly(List.of("2", "3"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          var got = collect(nums); var a = p.apply(Create.of(got)); | result of collect | var got = collect(nums)
          int seen = 0; var a = nums.apply(Filter.by(n -> seen++ > 0)); | changes the variable seen | Metrics
          var mine = p.getOptions(); var a = nums.apply(Filter.by(n -> mine != null)); | reads mine | plain variable
          PCollection<Integer> both() { nums.apply(ToString.elements()).apply(TextIO.write().to("target/side")); return nums.apply(Distinct.create()); } var a = both(); | also applies the write | both()
          var made = new ArrayList<>(List.of(1)); made.add((int) System.nanoTime()); var a = p.apply(Create.of(made)); | gives made another value | seed
          class Config { static int least = 1; } Config.least = 2; var a = p.apply(Create.of(Config.least)); | another result than the session | not 2
          class Limit { static int most = 1; } Limit.most = 2; var a = nums.apply(Filter.by(n -> n < Limit.most)); | static field Limit.most | declaration
          enum Mode { I; int k = 1; } Mode.I.k = 7; var a = nums.apply(Filter.by(n -> n < Mode.I.k)); | static field Mode.I | declaration
          var lists = Map.of(1, new ArrayList<Integer>()); boolean note(int n) { return lists.get(1).add(n); } var a = nums.apply(Filter.by(n -> note(n))); | changes the variable lists | Metrics
          System.setProperty("export.mode", "a"); var a = nums.apply(Filter.by(n -> System.getProperty("export.mode") != null)); | system property export.mode | option
          var paths = List.of(Files.writeString(Path.of(scratch("x")), "")); var a = p.apply(Create.of(paths.size())); | would call Files.writeString | var paths
          """)
  void refusesWhatWouldBeAnotherJob(String snippets, String reason, String detail) {
    session.eval(snippets);
    assertThatThrownBy(() -> session.eval("Jobs.check(a)"))
        .hasMessageContainingAll("Nothing was exported", reason, detail);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          String url = "jdbc:postgresql://db/x?user=me&password=hunter2";
          String url = String.valueOf("jdbc:mysql://me:hunter2@db/x");
          String key = "hunter2"; String url = "jdbc:h2:x;USER=" + "me" + ";PASSWORD=" + key;
          String dbPassword = "hunter2"; String url = "x".concat(dbPassword);
          String address() { var all = new Properties(); all.put("password", "hunter2"); return all.toString(); } String url = address();
          interface Db extends PipelineOptions { String getDb(); void setDb(String v); } p.getOptions().as(Db.class).setDb("jdbc:x://me:hunter2@db"); String url = p.getOptions().as(Db.class).getDb();
          """)
  void aPasswordStaysOutOfTheSourceAndStillReachesTheCheck(String snippets) {
    session.eval(snippets + " var a = nums.apply(Filter.by(n -> url.contains(\"ter2\")));");
    JobCheck.Passed passed = session.eval("Jobs.check(a)", JobCheck.Passed.class);
    assertThat(passed.compiled().source()).contains("${JOB_PASSWORD}").doesNotContain("hunter2");
    assertThat(passed.expected().lines().values()).containsExactly(List.of("1", "2", "3"));
  }

  @Test
  void theTestReadsNothingOutsideItsProjectOrSaysSo(@TempDir Path directory) throws IOException {
    String objects =
        IntStream.range(0, 3000)
            .mapToObj(n -> "{\"n\": " + n + ", \"text\": \"é]" + "x".repeat(30) + "\"}")
            .collect(Collectors.joining(",", "[", "]"));
    Path file = Files.writeString(directory.resolve("big.json"), objects);
    String read = "p.apply(Tables.readJson(" + Literals.of(file.toString()) + "))";

    Expectations first = expected("var a = " + read + ".apply(Count.globally());");
    assertThat(first.inputs().cut()).isTrue();
    assertThat(first.inputs().files().get("src/test/resources/input/big.json"))
        .hasSizeBetween(99_000, 100_010)
        .asString(UTF_8)
        .endsWith("\"}\n]\n");
    assertThat(first.outside()).isEmpty();

    Expectations last =
        expected("var a = " + read + ".apply(Filter.by(row -> row.getInt64(0) == 2999));");
    assertThat(last.inputs().files().values()).singleElement().isEqualTo(objects.getBytes(UTF_8));
    assertThat(last.outside()).isEmpty();

    String method = "PCollection<Long> size() { return " + read + ".apply(Count.globally()); }";
    assertThat(expected(method + " var a = size();").outside()).containsExactly(file.toString());
  }

  private static Expectations expected(String snippets) {
    session.eval(snippets);
    return session.eval("Jobs.check(a)", JobCheck.Passed.class).expected();
  }

  @Test
  void runsTheStepsAsOftenAsItSaysAndNoWrite(@TempDir Path directory) {
    session.eval(
        "var a = nums.apply(Filter.by(n -> { System.err.print(\"ran;\"); return true; }));");
    PrintStream err = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    session.screen().notices().clear();
    System.setErr(new PrintStream(printed, true, UTF_8));
    try {
      session.eval("Jobs.check(a)");
    } finally {
      System.setErr(err);
    }
    assertThat(session.screen().notices())
        .singleElement()
        .asString()
        .contains("steps will run 2 times");
    assertThat(printed.toString(UTF_8)).isEqualTo("ran;".repeat(2 * 3));

    Path ledger = directory.resolve("ledger");
    session.eval(
        """
 class Pay extends DoFn<Integer, String> { @ProcessElement public void f(OutputReceiver<String> out) throws Exception { out.output("" + Files.writeString(Path.of("%1$s"), "paid")); } }
 var a = nums.apply("Pay", ParDo.of(new Pay())).apply(TextIO.write().to("%1$s-receipts"));
 """
            .formatted(ledger));
    assertThat(session.eval("Jobs.check(a)", JobCheck.Passed.class).notes())
        .singleElement()
        .asString()
        .contains("depends on another write");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void loadsAnAddedClassAfresh() throws IOException {
    session.addClass(
        "Rates",
        "package acme; public class Rates { public static int factor = 1; public static int scale(int n) { return n * factor; } }");
    session.eval("var a = nums.apply(Filter.by(n -> acme.Rates.scale(n) > 2));");
    assertThat(session.eval("Jobs.check(a)", JobCheck.Passed.class).expected().lines().values())
        .containsExactly(List.of("3"));
    session.eval("acme.Rates.factor = 10;");
    assertThatThrownBy(() -> session.eval("Jobs.check(a)"))
        .hasMessageContaining("static field acme.Rates.factor has changed");
  }

  @Test
  void aValueThatSerializationWouldChangeIsBuiltOnEachWorker() {
    session.eval(
        """
 class Conf implements Serializable { transient int limit; static final Random DICE = new Random(); }
 var conf = new Conf(); conf.limit = 2;
 var a = nums.apply(Filter.by(n -> n > conf.limit + Conf.DICE.nextInt(1)));
 """);
    assertThat(session.eval("Jobs.check(a)", JobCheck.Passed.class).expected().lines().values())
        .containsExactly(List.of("3"));
  }

  @Test
  void takesTheStatementsThatChangeAValueTooLargeToWatch() {
    String job =
        draft(
            """
 var big = new ArrayList<>(IntStream.range(0, 30_000).boxed().toList());
 void grow(List<Integer> list) { list.add(-1); }
 int size() { return big.size(); }
 grow(big);
 for (int each : big) size();
 var a = p.apply(Create.of(big.size()));
 """);
    assertThat(job).contains("grow(big)").doesNotContain("each");
  }

  @Test
  void refusesADefaultThatOnlyThisSessionHas() {
    Locale locale = Locale.getDefault();
    TimeZone zone = TimeZone.getDefault();
    try {
      session.eval(
          "Locale.setDefault(Locale.forLanguageTag(\"is\")); TimeZone.setDefault(TimeZone.getTimeZone(\"Pacific/Chatham\"));");
      session.eval("var a = nums.apply(Filter.by(n -> String.format(\"%d\", n).isEmpty()));");
      assertThatThrownBy(() -> session.eval("Jobs.check(a)"))
          .hasMessageContaining("String.format uses the default locale");
      session.eval("var a = p.apply(Create.of(java.time.ZoneId.systemDefault().getId()));");
      assertThatThrownBy(() -> session.eval("Jobs.check(a)"))
          .hasMessageContaining("ZoneId.systemDefault uses the default time zone");
    } finally {
      Locale.setDefault(locale);
      TimeZone.setDefault(zone);
    }
  }

  @Test
  void refusesWhatAFailedStatementLeftBehind() {
    session.eval("var half = new ArrayList<Integer>();");
    assertThatThrownBy(() -> session.eval("for (int i = 1; ; i--) half.add(1 / i);"))
        .isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> draft("var a = p.apply(Create.of(half));"))
        .hasMessageContainingAll("before it failed", "half.add(1 / i)");
  }

  @Test
  void refusesAStepThatCannotBeRebuiltAndWritesNothing(@TempDir Path directory) {
    session.eval(
        """
        var up = nums.apply(Filter.lessThan(1));
        PCollection<Integer> a; { System.out.print(""); a = up.apply(Distinct.create()); }
        var up = nums.apply(Filter.lessThan(2));
        """);
    String export = "export(\"" + directory.toString().replace('\\', '/') + "\", a);";
    assertThatThrownBy(() -> session.eval(export))
        .hasMessageContainingAll("is out of date", "PrintStream.print");
    assertThat(directory).isEmptyDirectory();
  }
}
