package dev.beamlab.session.rebuild;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.session.fixture.LocalSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceRebuilderTest {
  private static final String RUN =
      "p.run(PipelineOptionsFactory.fromArgs(\"--runner=FusedRunner\").create()).waitUntilFinish()";
  private static LocalSession session;

  @TempDir Path dir;

  @BeforeAll
  static void open() {
    session = new LocalSession();
  }

  @AfterAll
  static void close() {
    session.close();
  }

  @BeforeEach
  void start() {
    session.program().forget();
    session.cell("top", "String dir = \"" + dir + "/\"; var p = Pipeline.create();");
    session.cell("numbers", "var numbers = p.apply(\"Numbers\", Create.of(1, 2, 3, 4));");
    notices();
  }

  @Test
  void aLookRebuildsOnlyWhatItNeedsAndSaysSoOnce() {
    session.cell("limit", "int most = 2; int limit = most + 1;");
    session.cell("small", "var small = numbers.apply(\"Small\", Filter.lessThan(limit));");
    session.cell("sum", "var sum = small.apply(\"Sum\", Sum.integersGlobally());");
    session.cell("beside", "var beside = small.apply(\"Beside\", Count.globally());");
    session.cell("limit", "int most = 3; int limit = most + 1;");

    assertThat(look("sum")).containsExactly(6);
    assertThat(look("sum")).containsExactly(6);
    assertThat(notices()).containsExactly("Rebuilt \"Small\", \"Sum\".");
  }

  @Test
  void aStatementWithAnotherEffectIsNotRunAgainAndItsCellIsNamed() throws IOException {
    session.cell("limit", "int limit = 3;");
    String effect =
        "var small = numbers.apply(Filter.lessThan(Files.writeString(Path.of(dir + \"mark\"), \"x\") == null ? 0 : limit));";
    session.cell("effect", effect);
    Files.delete(dir.resolve("mark"));
    session.cell("limit", "int limit = 4;");

    for (String ask : List.of("collect(small)", RUN)) {
      assertThatThrownBy(() -> session.cell("look", ask))
          .hasMessageContainingAll("cell effect", "Files.writeString", "var small =");
    }
    assertThat(dir).isEmptyDirectory();
    session.cell("effect", effect);
    assertThat(look("small")).containsExactly(1, 2, 3);
  }

  @Test
  void aValueFromALookIsRefusedOnceAnEditCouldChangeIt() {
    String helper = "int twice(int n) { return n * %d; }";
    session.cell("helper", helper.formatted(2));
    session.cell(
        "more",
        "var more = numbers.apply(MapElements.into(TypeDescriptors.integers()).via(n -> twice(n)));");
    session.cell("least", "int least = Collections.min(collect(more));");
    session.cell("above", "var above = numbers.apply(Filter.greaterThan(least));");

    session.cell("numbers", "var numbers = p.apply(\"Numbers\", Create.of(1, 2, 3, 4));");
    assertThat(look("above")).containsExactly(3, 4);
    session.cell("helper", helper.formatted(3));
    assertThatThrownBy(() -> look("above")).hasMessageContainingAll("cell least", "collect");
  }

  @Test
  void aStatementThatNoLongerCompilesIsNamedAndComesBackWithTheEditUndone() {
    session.cell("source", "var source = numbers;");
    session.cell("sum", "var sum = source.apply(Sum.integersGlobally());");
    session.cell("source", "var source = p.apply(Create.of(\"a\"));");

    assertThatThrownBy(() -> session.cell("look", RUN))
        .hasMessageContaining("cell sum is out of date, and fails");
    session.cell("source", "var source = numbers;");
    assertThat(look("sum")).containsExactly(10);
  }

  @Test
  void aRunIsRefusedWhileTheCellOfItsWriteFails() {
    String save =
        "numbers.apply(ToString.elements()).apply(TextIO.write().to(dir + \"a\").withoutSharding());";
    session.cell("save", save);
    assertThatThrownBy(() -> session.cell("save", "typo" + save))
        .isInstanceOf(AssertionError.class);

    assertThatThrownBy(() -> session.cell("run", RUN)).hasMessageContaining("cell save failed");
    session.cell("save", save);
    session.cell("run", RUN);
    assertThat(dir.resolve("a")).content().hasLineCount(4);
  }

  @Test
  void aWriteInsideRunIsRebuiltWithoutBeingRun() throws IOException {
    session.cell(
        "save",
        "run(numbers.apply(ToString.elements()).apply(TextIO.write().to(dir + \"a\").withoutSharding()));");
    session.cell("peek", "System.out.println(collect(numbers.apply(Count.globally())));");
    Files.delete(dir.resolve("a"));
    session.cell("numbers", "var numbers = p.apply(\"Numbers\", Create.of(7));");

    session.cell("refresh", "refresh();");
    assertThat(dir.resolve("a")).doesNotExist();
    session.cell("run", RUN);
    assertThat(dir.resolve("a")).hasContent("7");
  }

  @Test
  void aStepThatThrowsWhenItIsRebuiltHoldsUpARunUntilItIsDropped() {
    session.cell("size", "int size = 1;");
    session.cell("sample", "var sample = numbers.apply(\"Sample\", Sample.any(size));");
    session.cell("size", "int size = -1;");

    assertThatThrownBy(() -> session.cell("run", RUN))
        .hasMessageContainingAll("cell sample", "drop(\"Sample\")");
    session.cell("drop", "drop(\"Sample\");");
    assertThat(session.cell("run", RUN)).hasToString("DONE");
  }

  @Test
  void aDroppedStepDoesNotComeBack() {
    session.cell(
        "save",
        "for (String name : List.of(\"a\", \"b\")) numbers.apply(ToString.elements()).apply(name, TextIO.write().to(dir + name).withoutSharding());");
    session.cell("drop", "drop(\"a\");");
    session.cell("numbers", "var numbers = p.apply(\"Numbers\", Create.of(7));");

    session.cell("run", RUN);

    assertThat(dir.resolve("a")).doesNotExist();
    assertThat(dir.resolve("b")).hasContent("7");
  }

  @Test
  void optionsAndCodersThatAStatementSetsAreFollowed() {
    session.cell("options", "var options = PipelineOptionsFactory.create();");
    session.cell("name", "options.setJobName(\"first\");");
    session.cell(
        "keyed",
        "var keyed = p.apply(Create.of(options.getJobName())).apply(WithKeys.of((String s) -> s.length()));");
    session.cell("coder", "keyed.setCoder(KvCoder.of(VarIntCoder.of(), StringUtf8Coder.of()));");
    session.cell("keys", "var keys = keyed.apply(Keys.create());");

    session.cell("name", "options.setJobName(\"the second\");");

    assertThat(look("keys")).containsExactly(10);
  }

  @Test
  void aStepSeesTheLaterChangesToAnObjectThatItHolds() {
    session.cell("set", "var wanted = new HashSet<Integer>();");
    session.cell(
        "step",
        """
        Filter<Integer> among(Set<Integer> set) { return Filter.by(n -> set.contains(n)); }
        var kept = numbers.apply(among(wanted));
        """);
    session.cell("fill", "wanted.add(1);");
    assertThat(look("kept")).containsExactly(1);

    session.cell("fill", "wanted.add(2);");

    assertThat(look("kept")).containsExactly(2);
  }

  @Test
  void aNameThatAnotherCellDeclaresIsAnotherVariableEvenInAFunction() {
    session.cell("one", "int limit = 2; var one = numbers.apply(Filter.by(n -> n < limit));");
    session.cell("two", "int limit = 4; var two = numbers.apply(Filter.by(n -> n < limit));");

    assertThat(look("one")).containsExactly(1);
    assertThat(look("two")).containsExactly(1, 2, 3);
    assertThat(session.cell("value", "limit + 0")).isEqualTo(4);
    assertThatThrownBy(() -> session.cell("run", RUN))
        .hasMessageContainingAll("limit", "cell one", "cell two", "another name");
  }

  @Test
  void aMethodThatAnotherCellDefinesForItsOwnStepsIsAnotherMethod() {
    String cell =
        "int bump(int n) { return n + %d; } var %s = numbers.apply(MapElements.into(TypeDescriptors.integers()).via(n -> bump(n)));";
    session.cell("one", cell.formatted(10, "one"));
    session.cell("two", cell.formatted(20, "two"));

    assertThat(look("one")).containsExactly(11, 12, 13, 14);
    assertThat(look("two")).containsExactly(21, 22, 23, 24);
  }

  @Test
  void whatADeletedCellDeclaredIsRefused() {
    session.cell("helper", "boolean isOdd(int n) { return n % 2 == 1; }");
    session.cell("limit", "int limit = 3;");
    session.cell("odd", "var odd = numbers.apply(Filter.by(n -> isOdd(n)));");
    session.cell("small", "var small = numbers.apply(Filter.lessThan(limit));");

    session.program().delete(List.of("helper", "limit"));

    assertThatThrownBy(() -> look("odd"))
        .hasMessageContainingAll("cell odd uses isOdd", "cell helper");
    assertThatThrownBy(() -> look("small"))
        .hasMessageContainingAll("cell small uses limit", "cell limit");
    assertThat(look("numbers")).hasSize(4);
  }

  @Test
  void aConstantThatIsCompiledIntoAStatementIsFollowed() {
    session.cell("rules", "class Rules { static final int LIMIT = 2; int a; }");
    session.cell(
        "small", "PCollection<Integer> small = numbers.apply(Filter.lessThan(Rules.LIMIT));");

    session.cell("rules", "class Rules { static final int LIMIT = 3; int b; }");

    assertThat(look("small")).containsExactly(1, 2);
  }

  @Test
  void anEditedAssignmentToAStaticFieldIsFollowedUnlessALaterOneHidesIt() {
    session.cell("class", "class Limits { static int most; }");
    session.cell("set", "Limits.most = 1;");
    session.cell("few", "var few = numbers.apply(Filter.lessThanEq(Limits.most));");

    session.cell("set", "Limits.most = 2;");
    assertThat(look("few")).containsExactly(1, 2);
    session.cell("later", "Limits.most = 4;");
    assertThat(look("few")).containsExactly(1, 2);
    session.cell("numbers", "var numbers = p.apply(Create.of(1, 3));");
    assertThatThrownBy(() -> look("few")).hasMessageContainingAll("cell few", "static field");
  }

  @Test
  void atThePromptADeclarationIsFollowedAndAnAssignmentIsNot() {
    session.eval("int limit = 2; var small = numbers.apply(Filter.lessThan(limit)); limit = 3;");
    assertThat(session.eval("collect(small)")).isEqualTo(List.of(1));

    session.eval("int limit = 4;");

    assertThat(session.eval("collect(small)", List.class)).containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void aLongSessionAtThePromptKeepsFewStatementsAndStillFollows() {
    session.eval("int limit = 0; var small = numbers.apply(Filter.lessThan(limit));");
    for (int i = 1; i <= 30; i++) {
      session.eval("int limit = " + i % 4 + ";");
    }

    assertThat(session.program().statements().size()).isLessThan(30);
    assertThatThrownBy(
            () ->
                session.eval(
                    "int limit = 3; java.util.concurrent.CompletableFuture.supplyAsync(() -> p.run()).join()"))
        .hasMessageContaining("refresh()");
    assertThat(session.eval("collect(small)", List.class)).containsExactlyInAnyOrder(1, 2);
  }

  @Test
  void atThePromptAnotherVariableKeepsTheOldStepAndTheRestFollow() {
    session.eval(
        """
        var kept = numbers.apply(Filter.lessThan(2));
        var before = kept;
        var sum = kept.apply(Sum.integersGlobally());
        var kept = numbers.apply(Filter.lessThan(4));
        """);

    assertThat(session.eval("collect(before)")).isEqualTo(List.of(1));
    assertThat(session.eval("collect(sum)")).isEqualTo(List.of(6));
    session.eval("var kept = numbers;");
    assertThat(session.eval("collect(sum)")).isEqualTo(List.of(10));
  }

  @Test
  void atThePromptAWriteToAnotherPlaceStaysAndOneToTheSameIsReplaced() {
    String save =
        "numbers.apply(ToString.elements()).apply(TextIO.write().to(path).withoutSharding());";
    session.eval("String path = dir + \"a\";" + save + "String path = dir + \"b\";" + save + save);
    session.eval(
        "void etl(String month) { p.apply(\"Read\", Create.of(month)).apply(\"Write\", TextIO.write().to(dir + month).withoutSharding()); }");
    session.eval("etl(\"jan\"); etl(\"feb\");");
    notices();

    session.eval(RUN);

    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("a", "b", "jan", "feb");
    assertThat(notices()).noneMatch(line -> line.contains("same files"));
  }

  @Test
  void atThePromptANewPipelineTakesOverTheOldStepsUnlessItHasItsOwn() throws IOException {
    String start = "var p = Pipeline.create(); var words = p.apply(Create.of(\"%s\"));";
    session.program().delete(List.of("numbers"));
    session.eval(
        start.formatted("owl")
            + "words.apply(\"Save\", TextIO.write().to(dir + \"a\").withoutSharding());");

    session.eval(start.formatted("jay") + RUN);
    assertThat(dir.resolve("a")).hasContent("jay");

    notices();
    session.eval(
        start.formatted("tit")
            + "words.apply(TextIO.write().to(dir + \"b\").withoutSharding());"
            + RUN);
    assertThat(dir.resolve("a")).hasContent("jay");
    assertThat(dir.resolve("b")).hasContent("tit");
    assertThat(notices()).contains("Not in this pipeline, but in an earlier one: \"Save\".");
  }

  private static List<Object> look(String collection) {
    return new ArrayList<>(
        (List<?>) session.cell("look", "collect(" + collection + ").stream().sorted().toList()"));
  }

  private static List<String> notices() {
    List<String> said = List.copyOf(session.screen().notices());
    session.screen().notices().clear();
    return said;
  }
}
