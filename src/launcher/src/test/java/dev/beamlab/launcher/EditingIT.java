package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beamlab.kernel.client.Exchange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only the kernel and the shell do about edits. The rules are tested in the session. */
class EditingIT {
  @TempDir static Path directory;
  private static Jupyter kernel;

  @BeforeAll
  static void start() throws IOException {
    kernel = new Jupyter(directory, "");
  }

  @AfterAll
  static void stop() throws IOException {
    kernel.close();
  }

  @BeforeEach
  void startANotebook() {
    kernel.run("%reset");
    kernel.cell("top", top(2));
    kernel.cell("sum", "var sum = small.apply(\"Sum\", Sum.integersGlobally());");
  }

  @Test
  void anOutdatedTableIsMarkedWhereItStandsAndRefreshDrawsItAgain() {
    String id = displayId(send("show", "show(sum)"));
    send("other", "show(numbers)");

    assertThat(updates(send("top", top(2)))).isEmpty();
    assertThat(updates(send("top", top(4))))
        .containsOnlyKeys(id)
        .allSatisfy((key, text) -> assertThat(text).startsWith("Out of date").contains(" 1\n"));
    assertThat(updates(send("top", top(2))).get(id)).startsWith("value");
    send("top", top(4));
    assertThat(updates(send("refresh", "refresh()")).get(id)).startsWith("value").contains(" 6\n");
    assertThat(updates(send("refresh", "refresh()"))).isEmpty();
  }

  @Test
  void withTheSwitchOnEachCellRefreshesButRunsNoWrite() {
    String id = displayId(send("show", "show(sum)"));
    kernel.cell(
        "save",
        "run(sum.apply(ToString.elements()).apply(TextIO.write().to(\"sum\").withoutSharding()));");
    kernel.cell("on", "autoRefresh(true);");
    try {
      assertThat(updates(send("top", top(4))).get(id)).startsWith("value").contains(" 6\n");
      assertThat(directory.resolve("sum")).hasContent("1");
    } finally {
      kernel.cell("on", "autoRefresh(false);");
    }
  }

  @Test
  void aRecordWithANewFieldIsFollowedOrItsUserIsNamed() throws IOException {
    Files.writeString(directory.resolve("days.csv"), "day,rain\nmon,3\n");
    kernel.cell("record", "record Day(String day) {}");
    kernel.cell("read", "var days = p.apply(Tables.readCsv(\"days.csv\", Day.class));");
    kernel.cell(
        "names",
        "int unused = 0;\nvar names = days.apply(MapElements.into(TypeDescriptors.strings()).via(d -> d.day()));");

    assertThat(kernel.cell("record", "record Day(String day, int rain) {}")).isEmpty();
    assertThat(kernel.cell("look", "collect(days)")).endsWith("[Day[day=mon, rain=3]]");
    kernel.cell("record", "record Day(int rain) {}");
    assertThat(send("look", "show(names)").text())
        .containsPattern("cell \\d+, line 2 is out of date, and fails")
        .contains("day()")
        .doesNotContain("REPL", "equality constraints");
    kernel.cell("record", "record Day(String day) {}");
    assertThat(kernel.cell("look", "collect(names)")).endsWith("[mon]");
  }

  @Test
  void aMethodThatFailedToCompileTwiceIsCurrentOnceItIsMended() {
    String cell =
        "PCollection<Integer> grow(PCollection<Integer> in) { return in.apply(%s); }\nvar grown = grow(numbers);";
    kernel.cell("grow", cell.formatted("Filter.greaterThan(0)"));
    kernel.cell("grow", cell.formatted("Filter.by(n -> n > 1)"));
    send("grow", cell.formatted("Filtr.by(n -> n > 1)"));
    send("grow", cell.formatted("Filter.by(n -> \"yes\")"));
    kernel.cell("grow", cell.formatted("Filter.greaterThan(2)"));

    assertThat(kernel.cell("look", "collect(grown)")).isEqualTo("[3]");
  }

  @Test
  void aQueryIsRebuiltOnItsTables() {
    kernel.cell("query", "%%sql total\nSELECT SUM(\"value\") AS n FROM small");
    kernel.cell("top", top(4));

    assertThat(kernel.cell("look", "collect(total).get(0).getValue(0)")).endsWith("6");
    kernel.cell("top", top(3));
    assertThat(kernel.cell("look", "collect(sql(\"SELECT n FROM total\")).get(0).getValue(0)"))
        .endsWith("3");
  }

  @Test
  void exportGivesTodaysJob() {
    kernel.cell("top", top(4));

    assertThat(kernel.cell("export", "export(\"job\", sum)")).startsWith("Rebuilt \"Sum\".");
    assertThat(directory.resolve("job/src/main/java"))
        .isDirectoryRecursivelyContaining(
            file ->
                file.toString().endsWith(".java")
                    && Uncheck.get(() -> Files.readString(file)).contains("lessThan(4)"));
  }

  @Test
  void theShellReplaysStepsAndNeverARun() throws Exception {
    try (Prompt shell = new Prompt(Prompt.Host.SHELL, directory)) {
      shell.type(
          """
          var p = Pipeline.create();
          var saved = p.apply(Create.of("owl")).apply(TextIO.write().to("replayed").withoutSharding());
          run(saved)
          p.run().waitUntilFinish()
          """);
      Files.delete(directory.resolve("replayed"));

      assertThat(shell.type("/reload\n/env --class-path ."))
          .contains("Not run again", "not repeated");
      assertThat(directory.resolve("replayed")).doesNotExist();
      assertThat(shell.type("p.run();")).contains("Wrote 1 file");
      assertThat(
              shell.type(
                  """
                  int pick(List<String> a, int b) { return 0; }
                  int pick(List<String> in) { return new Object() { int v = 1; }.v; }
                  import java.util.List;
                  int pick(List<String> in) { java.util.function.IntSupplier s = () -> 2; return s.getAsInt(); }
                  System.out.println(pick(List.of()) + " " + pick(List.of(), 1));
                  """))
          .isEqualTo("2 0\n");
    }
  }

  private static String top(int limit) {
    return """
        var p = Pipeline.create();
        var numbers = p.apply(Create.of(1, 2, 3));
        var small = numbers.apply(Filter.lessThan(%d));
        """
        .formatted(limit);
  }

  private static Exchange send(String id, String code) {
    return kernel.client.finish(kernel.client.start(code, Map.of(), Map.of("cellId", id)));
  }

  private static String displayId(Exchange look) {
    List<JsonNode> displays = look.all("display_data");
    return displays.get(displays.size() - 1).at("/transient/display_id").asText();
  }

  private static Map<String, String> updates(Exchange cell) {
    Map<String, String> updates = new HashMap<>();
    for (JsonNode update : cell.all("update_display_data")) {
      updates.put(
          update.at("/transient/display_id").asText(), update.at("/data/text~1plain").asText());
    }
    updates.values().removeIf(String::isEmpty);
    return updates;
  }
}
