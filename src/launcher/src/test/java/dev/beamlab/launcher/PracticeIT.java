package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PracticeIT extends InEveryHost {
  @Test
  void checkListsWhatDiffersAndThrowsOnlyWhenAsked() {
    type("var counts = p.apply(Create.of(\"owl\", \"owl\", \"jay\")).apply(Count.perElement());");
    assertThat(type("check(counts, KV.of(\"jay\", 1), row(\"owl\", 2)).orFail();"))
        .isEqualTo("Correct: 2 rows, as expected.\n");
    assertThat(type("check(counts, row(\"jay\", 1), row(\"owl\", \"2\"));"))
        .isEqualTo(
            """
            Not as expected: 1 missing, 1 unexpected, 1 correct.

            row         key    value
            ----------  -----  -----
            missing     "owl"  "2"
            unexpected  "owl"  2
            """);
    assertThat(type("check(counts).orFail();")).contains("AssertionError", "2 unexpected");
  }

  @Test
  void unnamedStepsAndAFailedPAssertReadAsInAProgram() {
    type(
        """
        class Tidy extends PTransform<PCollection<String>, PCollection<String>> { public PCollection<String> expand(PCollection<String> in) { return in.apply(Distinct.create()); } }
        var same = p.apply(Create.of("owl")).apply(new Tidy()).apply(ParDo.of(new DoFn<String, String>() { @ProcessElement public void process(ProcessContext c) { c.output(c.element()); } }));
        """);
    assertThat(type("graph(same)")).contains("*  Tidy ", "*  ParDo(Anonymous) ");
    assertThat(type("PAssert.that(same).containsInAnyOrder(\"jay\"); p.run();"))
        .contains("A PAssert failed.", "Expected: ", "owl");
  }

  @Test
  void scratchGivesAPlaceThatCanBeWrittenAndNoWayOut() {
    assertThat(
            type(
                """
                var made = Files.writeString(Path.of(scratch("a/b.txt")), "owl");
                check(p.apply(TextIO.read().from(scratch("a/") + "*")), "owl");"""))
        .contains("Correct: 1 row");
    assertThat(type("scratch(\"../classes\")")).contains("leads out of the scratch directory");
  }
}
