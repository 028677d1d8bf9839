package dev.beamlab.session.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.session.fixture.LocalSession;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.values.PCollection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HistoryTest {
  private static LocalSession session;
  private History history;

  @BeforeAll
  static void open() {
    session = new LocalSession();
    session.eval(
        """
        Pipeline p; PCollection<String> words;
        Filter<String> longer(int n) { return Filter.by((String word) -> word.length() > n); }
        """);
  }

  @AfterAll
  static void close() {
    session.close();
  }

  @BeforeEach
  void newPipeline() {
    String start =
        "(words = (p = Pipeline.create()).apply(\"Words\", Create.of(\"a\", \"bb\", \"ccc\")))";
    history = History.of(session.eval(start + ".getPipeline()", Pipeline.class));
    session.screen().notices().clear();
  }

  @Test
  void aVariableDeclaredAgainOverTheSameInputReplacesItsStep() {
    session.eval("var kept = words.apply(\"First\", longer(1));");
    Step first = history.steps().get(1);
    session.eval("var kept = words.apply(\"Second\", longer(2));");
    assertThat(names(history.steps())).containsExactly("Words", "Second");
    assertThat(first.isReplaced()).isTrue();
    assertThat(session.screen().notices()).containsExactly("Replaced step \"First\".");
    assertThat(session.eval("collect(kept)")).isEqualTo(List.of("ccc"));
  }

  @Test
  void aVariableDeclaredAgainOverAnotherSourceLeavesAStepThatAWriteIsBuiltOn() {
    session.eval(
        """
        var other = p.apply("Other", Create.of("x"));
        var kept = words.apply("First", longer(1));
        var kept = other.apply("Second", longer(1));
        kept.apply("Save", TextIO.write().to("target/never/kept"));
        var kept = words.apply("Third", longer(1));
        """);

    assertThat(names(history.steps())).containsExactly("Words", "Other", "Second", "Save", "Third");
  }

  @Test
  void aNameGivenAgainOverTheSameInputReplacesItsStep() {
    session.eval("words.apply(\"Keep\", longer(1)); words.apply(\"Keep\", longer(2));");
    assertThat(names(history.steps())).containsExactly("Words", "Keep");
    assertThat(session.screen().notices()).containsExactly("Replaced step \"Keep\".");
  }

  @Test
  void aLoopKeepsAllItsStepsAndRunningItAgainReplacesThemAll() {
    String loop = "for (int i = 0; i < 2; i++) words.apply(\"Keep\" + i, longer(i));";
    session.eval(loop);
    List<Step> before = history.steps().subList(1, 3);
    session.eval(loop);
    assertThat(names(history.steps())).containsExactly("Words", "Keep0", "Keep1");
    assertThat(before).allMatch(Step::isReplaced);
  }

  @Test
  void aStepThatTheNewOneReadsStays() {
    session.eval("words = words.apply(longer(1)); words = words.apply(longer(1));");
    assertThat(history.steps()).hasSize(3);
  }

  @Test
  void aCellRunAgainLeavesNoneOfItsOldSteps() {
    session.cell("one", "words.apply(\"A\", longer(1)).apply(\"B\", longer(2));");
    session.cell("two", "words.apply(\"C\", longer(1));");
    session.cell("one", "p.apply(\"D\", Create.of(1));");
    assertThat(names(history.steps())).containsExactly("Words", "C", "D");
  }

  @Test
  void aWriteReplacesOnlyAWriteToTheSameFiles() {
    session.eval(
        """
        words.apply("Old", TextIO.write().to("target/never/a"));
        words.apply("Elsewhere", TextIO.write().to("target/never/b"));
        words.apply("New", TextIO.write().to("target/never/a").withNumShards(2));
        """);
    assertThat(names(history.steps())).containsExactly("Words", "Elsewhere", "New");
  }

  @Test
  void anApplyThatThrowsReplacesNothingAndFreesItsName() {
    session.eval("words.apply(\"Keep\", longer(1));");
    List<Step> before = history.steps();
    String failing =
        """
        words.apply("Keep", new PTransform<PCollection<String>, PDone>() {
          public PDone expand(PCollection<String> in) {
            in.apply(longer(0));
            throw new IllegalStateException("half built");
          }
        });
        """;
    assertThatThrownBy(() -> session.eval(failing)).hasMessageContaining("half built");
    assertThat(history.steps()).isEqualTo(before).noneMatch(Step::isReplaced);
    session.eval("words.apply(\"Keep\", longer(2));");
    assertThat(names(history.steps())).containsExactly("Words", "Keep");
  }

  @Test
  void dropTakesOutWhatIsBuiltOnAStepEvenThroughASideInput() {
    session.eval(
        """
        var view = words.apply("Keep", longer(1)).apply("View", View.asList());
        words.apply("Beside", longer(2));
        words.apply("Use", MapElements.into(TypeDescriptors.integers()).via(Contextful.fn(
            (word, c) -> 1, Requirements.requiresSideInputs(view))));
        """);
    Step keep = history.steps().get(1);
    assertThat(names(history.drop(keep))).containsExactly("Keep", "View", "Use");
    assertThat(names(history.steps())).containsExactly("Words", "Beside");
    assertThat(history.drop(keep)).isEmpty();
  }

  @Test
  void aSliceHasOnlyWhatItsCollectionNeedsAndStopsAtAShortcut() {
    session.eval(
        "var kept = words.apply(\"Keep\", longer(1)); words.apply(\"Beside\", longer(2));");
    PCollection<?> kept = history.steps().get(1).outputs().get(0);
    PCollection<?> last = session.eval("kept.apply(\"Last\", longer(2))", PCollection.class);
    assertThat(names(Slice.of(last, Slice.Shortcuts.NONE).steps()))
        .containsExactly("Words", "Keep", "Last");
    Slice.Shortcuts cached = pc -> pc.equals(kept) ? Optional.of(Create.of("x")) : Optional.empty();
    assertThat(names(Slice.of(last, cached).steps())).containsExactly("Last");
  }

  @Test
  void whatIsAppliedWhileASliceIsOpenIsNoStep() {
    PCollection<?> words = history.steps().get(0).outputs().get(0);
    Slice.of(words, Slice.Shortcuts.NONE)
        .open(false, () -> history.pipeline().apply("Runner's", Create.of(1)));
    assertThat(names(history.steps())).containsExactly("Words");
  }

  @Test
  void aStepFollowsAnEditOfAMethodThatItsFunctionCalls() {
    session.eval(
        """
        int least() { return 1; }
        var edited = words.apply(Filter.by(word -> word.length() > least()));
        int least() { return 2; }
        """);
    assertThat(session.eval("collect(edited)")).isEqualTo(List.of("ccc"));
  }

  private static List<String> names(List<Step> steps) {
    return steps.stream().map(Step::name).toList();
  }
}
