package dev.beamlab.session.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.session.fixture.LocalSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookingChangesNothingTest {
  private static LocalSession session;
  private static List<String> notices;
  @TempDir Path dir;

  @BeforeAll
  static void open() {
    session = new LocalSession();
    notices = session.screen().notices();
    session.eval(
        """
        record Bird(String name, int seen) {}
        Pipeline p; PCollection<Bird> birds; String dir;
        PCollection<String> map(ProcessFunction<Bird, Object> f) {
          return birds.apply(MapElements.into(TypeDescriptors.strings()).via((ProcessFunction<Bird, String>) b -> "" + f.apply(b)));
        }
        """);
  }

  @AfterAll
  static void close() {
    session.close();
  }

  @BeforeEach
  void newPipeline() throws IOException {
    Files.writeString(dir.resolve("a.csv"), "precious");
    session.eval(
        "{ dir = \""
            + dir
            + "/\"; birds = (p = Pipeline.create()).apply(Create.of(new Bird(\"owl\", 1))); }");
    notices.clear();
  }

  @Test
  void aLookAtWhatAWriteReturnsIsRefused() {
    assertRefused(
        "take(birds.apply(\"Save\", Tables.writeCsv(dir + \"a.csv\")).getPerDestinationOutputFilenames(), 1)",
        "step \"Save\", which writes files");
  }

  @Test
  void aLookAtAStageOfAChainIsRefused() {
    session.eval(
        "Files.writeString(Files.createDirectory(Path.of(dir, \"raw\")).resolve(\"c\"), \"x\");");
    assertRefused(
        "show(p.apply(Sources.chain(dir + \"raw\").then(\"Shout\", dir + \"clean\", line -> line).watching()).get(\"Shout\"), 1)",
        "calls FileSystems.");
    assertThat(dir.resolve("clean")).doesNotExist();
  }

  @Test
  void aLookThroughCodeThatWritesIsRefused() {
    session.eval(
        """
        class Store implements Serializable {
          String load() throws Exception { return Files.readString(Path.of(dir, "a.csv")); }
          Object save() throws Exception { return Files.writeString(Path.of(dir, "a.csv"), "lost"); }
        }
        var store = new Store();
        """);
    assertThat(session.eval("collect(map(b -> store.load()))")).isEqualTo(List.of("precious"));
    assertRefused("collect(map(b -> store.save()))", "calls Files.writeString");
    assertRefused(
        "collect(map(b -> ((java.sql.Statement) null).executeUpdate(\"delete from birds\")))",
        "calls Statement.executeUpdate");
    session.eval(
        "var log = Files.newBufferedWriter(Path.of(dir, \"a.csv\"), StandardOpenOption.APPEND);");
    assertRefused("collect(map(b -> { log.append(b.name()).flush(); return b; }))", "variable log");
    session.eval("log.close();");
  }

  @Test
  void aConnectorsWriteIsKnownByBeamsStandardForThem() throws IOException {
    session.addClass(
        "NestIO",
        """
 package acme;
 import org.apache.beam.sdk.transforms.*;
 import org.apache.beam.sdk.values.*;
 public class NestIO { public static class Write<T> extends PTransform<PCollection<T>, PCollection<Long>> {
   public PCollection<Long> expand(PCollection<T> in) { return in.apply(Count.globally()); } } }
 """);
    assertRefused("collect(birds.apply(new acme.NestIO.Write<Bird>()))", "writes through NestIO");
  }

  @Test
  void aTemporaryFileIsNoWrite() {
    assertThat(
            session.eval(
                """
                collect(map(b -> { Path own = Files.createTempFile("bird", ""); Files.writeString(own, b.name());
                  try { return Files.readString(own); } finally { Files.delete(own); } }))
                """))
        .isEqualTo(List.of("owl"));
  }

  @Test
  void aWriteThatIsOnlyWaitedOnIsSkippedByALookAndNotByRun() {
    session.eval(
        """
        var written = birds.apply("Save", Tables.writeCsv(dir + "a.csv"));
        var after = birds.apply(Wait.on(written.getPerDestinationOutputFilenames())).apply(ToString.elements());
        """);
    assertThat(session.eval("collect(cache(after))")).isEqualTo(List.of("Bird[name=owl, seen=1]"));
    assertThat(notices).contains("Skipped the write in \"Save\", which is only waited on.");
    assertThat(dir.resolve("a.csv")).hasContent("precious");
    session.eval("run(after.apply(TextIO.write().to(dir + \"after\")))");
    assertThat(dir.resolve("a.csv")).content().contains("owl");
  }

  @Test
  void aLookInsertsNoRowsAndRunDoesNotWriteFromACachedQuery() {
    session.eval(
        """
 import org.apache.beam.sdk.io.jdbc.JdbcIO;
 var con = new org.h2.Driver().connect("jdbc:h2:mem:looks", new Properties());
 con.createStatement().execute("create table sink(n int)");
 long rows() throws Exception { try (var r = con.createStatement().executeQuery("select count(*) from sink")) { r.next(); return r.getLong(1); } }
 var db = JdbcIO.DataSourceConfiguration.create("org.h2.Driver", "jdbc:h2:mem:looks");
 var done = birds.apply("Insert", JdbcIO.<Bird>write().withDataSourceConfiguration(db).withStatement("insert into sink values (?)").withPreparedStatementSetter((b, st) -> st.setInt(1, b.seen())).withResults());
 var waited = birds.apply(Wait.on(done));
 var stored = p.apply("Query", JdbcIO.<String>read().withDataSourceConfiguration(db).withQuery("select n from sink").withRowMapper(r -> r.getString(1)).withCoder(StringUtf8Coder.of()));
 """);
    assertThat(session.eval("collect(waited).size() + collect(waited).size()")).isEqualTo(2);
    assertRefused("show(done)", "writes through JdbcIO");
    assertThat(session.eval("rows()")).isEqualTo(0L);

    session.eval(
        "cache(stored); run(waited); run(stored.apply(TextIO.write().to(dir + \"rows\").withoutSharding()));");
    assertThat(dir.resolve("rows")).hasContent("1");
    session.eval("con.close();");
  }

  @Test
  void aWriteThatNoCodeShowsIsStoppedAtFileSystemsEvenIfTheStepCatchesThat() {
    session.eval(
        """
        var delete = org.apache.beam.sdk.io.FileSystems.class.getMethod("delete", Collection.class, org.apache.beam.sdk.io.fs.MoveOptions[].class);
        var file = List.of(org.apache.beam.sdk.io.FileSystems.matchNewResource(dir + "a.csv", false));
        var sly = map(b -> { try { return delete.invoke(null, file, new org.apache.beam.sdk.io.fs.MoveOptions[0]); } catch (Exception e) { return "caught"; } });
        """);
    assertRefused("collect(sly)", "about to change " + dir.resolve("a.csv"));
    session.eval("run(sly)");
    assertThat(dir.resolve("a.csv")).doesNotExist();
  }

  @Test
  void aStepIsAWriteByWhatItDoesAndNotByItsName() {
    session.eval(
        """
        class CountWriters extends PTransform<PCollection<Bird>, PCollection<Long>> {
          public PCollection<Long> expand(PCollection<Bird> in) { return in.apply(Count.globally()); }
        }
        var counted = birds.apply(new CountWriters());
        var saved = map(b -> Files.writeString(Path.of(dir, "b"), ""));
        boolean writes(PCollection<?> pc) { return dev.beamlab.session.steps.Step.Producer.of(pc).get().step().isWrite(); }
        """);
    assertThat(session.eval("List.of(writes(counted), writes(saved))"))
        .isEqualTo(List.of(false, true));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          var seen = new HashSet<String>(); | seen.add(b.name()) | true | seen
          int count = 0; | ++count | 1 | count
          var lists = Map.of("owl", new ArrayList<String>()); | lists.get("owl").add("x") ? lists : 0 | {owl=[x]} | lists
          class Till { int n; int next() { return ++n; } } var till = new Till(); | till.next() | 1 | till
          var dice = new Random(1); | dice.nextInt(100) | 85 | dice
          var groups = com.google.common.collect.ArrayListMultimap.create(); | groups.put(1, 2) ? groups.size() : 0 | 1 | groups
          var text = new StringBuilder(); | text.append("x") | x | text
          var queue = new ArrayList<>(List.of("a", "b")).iterator(); | queue.next() | a | queue
          """)
  void aVariableThatAStepChangesIsNamedAndPutBack(
      String setUp, String expression, String expected, String name) {
    session.eval(setUp + "var changing = map(b -> " + expression + ");");
    for (int look = 0; look < 2; look++) {
      notices.clear();
      assertThat(session.eval("collect(changing)")).isEqualTo(List.of(expected));
      assertThat(notices)
          .singleElement()
          .asString()
          .startsWith("A step changes the variable " + name + ", which is now as it was");
    }
  }

  @Test
  void aVariableThatIsOnlyReadAndAStaticFieldAreLeftAlone() {
    session.eval(
        """
        var names = new ArrayList<>(List.of("owl"));
        var format = new java.text.SimpleDateFormat("yyyy");
        class Probe { static int calls; }
        var reading = map(b -> { Probe.calls++; var own = new ArrayList<>(names); own.add(format.format(new java.util.Date(1L << 40))); return own; });
        """);
    notices.clear();
    assertThat(session.eval("collect(reading)")).isEqualTo(List.of("[owl, 2004]"));
    assertThat(notices).isEmpty();
    assertThat(session.eval("Probe.calls + 0")).isEqualTo(1);
  }

  private void assertRefused(String look, String why) {
    assertThatThrownBy(() -> session.eval(look))
        .hasMessageContainingAll("a look never writes", why, "run(");
    assertThat(dir.resolve("a.csv")).hasContent("precious");
  }
}
