package dev.beamlab.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.export.check.JobCheck;
import java.nio.file.Path;
import java.util.List;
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
          var paths = List.of(Files.writeString(Path.of(scratch("x")), "")); var a = p.apply(Create.of(paths.size())); | would call Files.writeString | var paths
          """)
  void refusesWhatWouldBeAnotherJob(String snippets, String reason, String detail) {
    session.eval(snippets);
    assertThatThrownBy(() -> session.eval("Jobs.check(a)"))
        .hasMessageContainingAll("Nothing was exported", reason, detail);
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
  void refusesAStepThatIsOutOfDateAndWritesNothing(@TempDir Path directory) {
    session.eval(
        """
        var up = nums.apply(Filter.lessThan(1));
        var a = up.apply(Distinct.create());
        var up = nums.apply(Filter.lessThan(2));
        """);
    String export = "export(\"" + directory.toString().replace('\\', '/') + "\", a);";
    assertThatThrownBy(() -> session.eval(export))
        .hasMessageContainingAll("Nothing was exported", "replaced step", "Re-run");
    assertThat(directory).isEmptyDirectory();
  }
}
