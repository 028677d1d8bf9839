package dev.beamlab.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is selected, how verbs are taken out, where variables live, and what becomes an option. */
class JobSourceTest extends InASession {
  @Test
  void hasWhatFilledAListAndNothingBesideIt() {
    String job =
        draft(
            """
            String password = "hunter2";
            record Unused(int x) {}
            var stop = new ArrayList<Integer>();
            void more(List<Integer> list) { list.add(2); }
            // String old = "hunter1";
            stop.add(1);
            String both = stop + password;
                // Twos as well.
                more(stop);
                nums.apply("Aside", Count.globally());
                var a = p.apply(Create.of(stop));
                """);
    assertThat(job)
        .containsSubsequence("stop.add(1);", "// Twos as well.\nmore(stop);", "static void more(")
        .doesNotContain("hunter", "Unused", "Aside", "nums");
  }

  @Test
  void aStepKeepsTheValueItWasGivenAndAFunctionReadsTheLatest() {
    String job =
        draft(
            """
            int given = 10 + 1; int read = 20 + 1;
            var a = nums.apply(Filter.lessThan(given)).apply(Filter.by(n -> n < read));
            given = 10 + 2; read = 20 + 2;
            """);
    assertThat(job).contains("10 + 1", "20 + 2").doesNotContain("10 + 2", "20 + 1");
  }

  @Test
  void verbsAndPrintsGoAndWhatTheyWereGivenStays() {
    String job =
        draft(
            """
            PCollection<Integer> small(PCollection<Integer> in) {
              if (in != null) describe(in);
              graph(in.apply("Seen", Count.globally()));
              return cache(in.apply(Filter.lessThan(3)));
            }
            var a = small(nums);
            """);
    assertThat(job)
        .contains("if (in != null) {}", "in.apply(\"Seen\", Count.globally());")
        .contains("return in.apply(Filter.lessThan(3));")
        .doesNotContain("describe", "graph", "cache", "var p =");
  }

  @Test
  void aMethodOfTheUsersIsNoVerbWhateverItsName() {
    String job =
        draft(
            """
            void profile(List<Integer> list) { list.add(7); }
            var filled = new ArrayList<Integer>();
            profile(filled);
            var a = p.apply(Create.of(filled));
            """);
    assertThat(job).contains("profile(filled);");
  }

  @Test
  void aVariableIsALocalAFieldOrAConstantAsItsReadersNeed() {
    String job =
        draft(
            """
            int captured = 1 + 1; int ofMethod = 2 + 2; int ofRecord = 3 + 3;
            var unserializable = Optional.of(4);
            boolean big(int n) { return n > ofMethod; }
            record Bound(int n) { boolean holds() { return n < ofRecord; } }
            var a = nums.apply(Filter.by(
                n -> n > captured && big(n) && new Bound(n).holds() && unserializable.isPresent()));
            """);
    assertThat(job)
        .contains("\nint captured = 1 + 1;", "private int ofMethod;", "\nboolean big(")
        .contains("private static final int ofRecord = 3 + 3;")
        .contains("private static final Optional<Integer> unserializable = Optional.of(4);");
  }

  @Test
  void aVariableThatALambdaHidesGetsAnotherName() {
    assertThat(
            draft("var n = nums.apply(Distinct.create()); var a = n.apply(Filter.by(n -> n > 1));"))
        .contains("var n2 = ", "n2.apply(Filter.by(n -> n > 1))");
  }

  @Test
  void settingsAndPathsBecomeOptions(@TempDir Path directory) throws IOException {
    String input =
        Files.writeString(directory.resolve("in.txt"), "owl").toString().replace('\\', '/');
    String job =
        draft(
            """
            int most = 5;
            var a = p.apply(TextIO.read().from("%s")).apply(Sample.any(most))
                .apply(TextIO.write().to(scratch("out")));
            """
                .formatted(input));
    assertThat(job)
        .contains("Default.Integer(5) int getMost();", "int most = options.getMost();")
        .contains(
            "Default.String(\"" + input + "\") String getInput();", "from(options.getInput())")
        .contains("Default.String(\"scratch/out\") String getOutput();", "to(options.getOutput())");
  }

  @Test
  void anOptionHasItsVariablesTypeAndSeveralPathsAreNamedAfterTheirSteps() {
    String job =
        draft(
            """
            long min = 0;
            var a = PCollectionList.of(p.apply("Read daily CSV", TextIO.read().from("gs://b/1.txt")))
                .and(p.apply(TextIO.read().from("gs://b/old-birds/*.txt")))
                .and(p.apply("A \\"list\\"", TextIO.read().from("gs://b/2.txt")))
                .apply(Flatten.pCollections()).apply(Filter.by(s -> s.length() > min));
            """);
    assertThat(job)
        .contains("Default.Long(0L) long getMin();", "in step Read daily CSV")
        .contains("getDailyCsvInput()", "getOldBirdsInput()", "getAlistInput()");
  }

  @Test
  void theSessionsOptionsAreTheJobsDefaultsOnlyIfItReadsThem() {
    String job =
        draft(
            """
            interface Mine extends PipelineOptions {
              String getMark(); void setMark(String mark); String getKey(); void setKey(String key);
            }
            var mine = PipelineOptionsFactory.fromArgs("--mark=!", "--key=hunter2").as(Mine.class);
            var a = Pipeline.create(mine).apply(Create.of(mine.getMark()));
            """);
    assertThat(job).contains("extends Mine", "\"--mark=!\"").doesNotContain("hunter2");
  }

  @Test
  void aStatementThatMakesAFileStandsForItsValue(@TempDir Path directory) {
    String job =
        draft(
            """
            String stem = "unneeded";
            int length = Files.writeString(Path.of("%s", stem), "").getFileName().toString().length();
            var a = nums.apply(Filter.lessThan(length));
            """
                .formatted(directory.toString().replace('\\', '/')));
    assertThat(job).contains("Default.Integer(8)").doesNotContain("writeString", "unneeded");
  }
}
