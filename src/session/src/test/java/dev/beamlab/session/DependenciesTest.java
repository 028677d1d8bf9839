package dev.beamlab.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.code.graph.Dependencies;
import dev.beamlab.code.graph.SessionSource;
import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.Transcript;
import dev.beamlab.session.fixture.LocalSession;
import dev.beamlab.session.steps.Step;
import java.util.Set;
import org.apache.beam.sdk.values.PCollection;
import org.junit.jupiter.api.Test;

/** The graph on source as it was typed. It is tested here because it needs a session's journal. */
class DependenciesTest {
  @Test
  void aStepNeedsWhatMadeItsInputsAndWhatItsFunctionsCall() {
    try (LocalSession session = new LocalSession()) {
      String typed =
          """
          var p = Pipeline.create();
          int least = 1;
          var seeds = new ArrayList<Integer>();
          seeds.add(1);
          int unused = seeds.size();
          var nums = p.apply(Create.of(seeds));
          nums.apply(Count.globally());
          boolean big(int n) { return n > least; }
          var kept = nums.apply(Filter.by(n -> big(n)));
          least = 2;
          kept
          """;
      Step step = Step.Producer.of(session.eval(typed, PCollection.class)).orElseThrow().step();
      Transcript transcript = session.session().snippets().transcript().orElseThrow();
      SessionSource source = new SessionSource(transcript, new SessionSource.Rewriter() {});
      Dependencies needs = new Dependencies(source, Set.of());
      needs.add(source.statement(transcript.journal().applierOf(step).orElseThrow()));

      assertThat(needs.statements().stream().map(Statement::toString))
          .containsExactly(
              "var p = Pipeline.create();",
              "var seeds = new ArrayList<Integer>();",
              "seeds.add(1);",
              "var nums = p.apply(Create.of(seeds));",
              "var kept = nums.apply(Filter.by(n -> big(n)));",
              "least = 2;");
      assertThat(needs.definitions()).map(Object::toString).containsExactly("method big");
      assertThat(needs.onWorkers()).map(Object::toString).containsExactly("least");
    }
  }
}
