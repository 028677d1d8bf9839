package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Getting it wrong, and typing it again. */
class ExploringIT extends InEveryHost {
  @BeforeEach
  void startWithWords() {
    type("var words = p.apply(\"Words\", Create.of(\"owl\", \"finch\"));");
  }

  private static String map(String body) {
    return "MapElements.into(TypeDescriptors.strings()).via(s -> " + body + ")";
  }

  private static String write(String name) {
    return "TextIO.write().to(dir + \"" + name + "\").withoutSharding()";
  }

  @Test
  void anApplyThatThrowsLeavesNoTrace() {
    type(
        """
        class Broken extends PTransform<PCollection<String>, PCollection<Long>> {
          public PCollection<Long> expand(PCollection<String> in) { in.apply(Count.globally()); throw new IllegalStateException("half built"); }
        }
        var kept = words.apply("Step", Count.globally());
        """);
    String before = type("graph(p, 9)");
    assertThat(type("words.apply(\"Step\", new Broken());"))
        .contains("half built", "Broken.expand")
        .doesNotContain("Replaced", "Hooks");
    assertThat(type("graph(p, 9)")).isEqualTo(before);
    assertThat(sorted("kept")).isEqualTo("[2]");
    assertThat(type("System.out.println(p.run().waitUntilFinish());")).isEqualTo("DONE\n");
  }

  @Test
  void aStepWithNoCoderFailsOnlyItsOwnBranch() {
    type("var byLength = words.apply(\"Key\", WithKeys.of((String s) -> s.length()));");
    assertThat(sorted("words")).isEqualTo("[finch, owl]");
    assertThat(type("words.apply(" + write("out") + ");\np.run();"))
        .contains("Left out step \"Key\"", "Wrote 1 file");
    String error = type("show(byLength)");
    assertThat(error).contains("Unable to infer a coder for byLength", "erased");
    assertThat(fixIn(error))
        .isEqualTo("byLength.setCoder(KvCoder.of(VarIntCoder.of(), StringUtf8Coder.of()))");
    type(fixIn(error));
    assertThat(sorted("byLength")).isEqualTo("[KV{3, owl}, KV{5, finch}]");
  }

  @Test
  void aJobInTheBackgroundGoesOnWhileItsPipelineGetsAStepWithNoCoder() {
    assertThat(
            type(
                """
                var live = Pipeline.create(PipelineOptionsFactory.fromArgs("--blockOnRun=false").create());
                var passed = new java.util.concurrent.atomic.AtomicLong();
                var ticks = live.apply(GenerateSequence.from(0).withRate(100, Duration.standardSeconds(1)));
                ticks.apply(MapElements.into(TypeDescriptors.longs()).via(n -> passed.incrementAndGet()));
                var job = live.run();
                var keyed = ticks.apply("Key", WithKeys.of((Long n) -> n % 2));
                long wanted = passed.get() + 30;
                while (passed.get() < wanted && job.waitUntilFinish(Duration.millis(50)) == null) {}
                System.out.println(job.getState()); job.cancel();
                """))
        .isEqualTo("RUNNING\n");
  }

  @Test
  void anEditedStepReplacesTheOldOneAndWhatWasBuiltOnItIsRebuilt() {
    type("var up = words.apply(\"Up\", " + map("s.toUpperCase()") + ");");
    type("var marked = up.apply(\"Mark\", " + map("s + \"!\"") + ");");
    String save = "var saved = marked.apply(\"Save\", " + write("out") + ");";
    type(save);
    assertThat(type("var up = words.apply(\"Up\", " + map("s + s") + ");"))
        .isEqualTo("Replaced step \"Up\".\n");
    assertThat(sorted("marked")).isEqualTo("Rebuilt \"Mark\".\n[finchfinch!, owlowl!]");
    assertThat(dir).isEmptyDirectory();
    assertThat(type("run(saved)")).startsWith("Rebuilt \"Save\".\nWrote 1 file");
    assertThat(type(save)).isEqualTo("Replaced step \"Save\".\n");
    assertThat(type("graph(p)")).doesNotContain("Up2", "replaced");
    type("p.run();");
    assertThat(dir.resolve("out")).content().contains("owlowl!", "finchfinch!").hasLineCount(2);
  }

  @Test
  void aSnippetRunAgainReplacesItsUnnamedSteps() {
    String print = "words.apply(" + map("{ System.out.println(s); return s; }") + ");";
    type(print);
    assertThat(type(print)).isEqualTo("Replaced step \"MapElements\".\n");
    String total =
        "var total = words.apply(Filter.by(s -> s.length() > %d)).apply(Count.globally());";
    type(total.formatted(0));
    for (int i = 0; i < 2; i++) {
      assertThat(type(total.formatted(3)))
          .isEqualTo("Replaced steps \"Filter\", \"Combine.globally(Count)\".\n");
    }
    assertThat(sorted("total")).isEqualTo("[1]");
    assertThat(type("p.run();").lines()).containsExactlyInAnyOrder("owl", "finch");
  }

  @Test
  void stepsStillMeantToRunAllStay() {
    String output =
        type(
            """
            for (int i = 0; i < 3; i++) words.apply("Loop", TextIO.write().to(dir + "loop" + i).withoutSharding());
            var others = p.apply("Others", Create.of("wren"));
            others.apply("Loop", TextIO.write().to(dir + "others").withoutSharding());
            var out = words.apply(TextIO.write().to(dir + "a").withoutSharding());
            var out = others.apply(TextIO.write().to(dir + "b").withoutSharding());
            words = words.apply("Same", Filter.by(s -> true));
            words = words.apply("Same", Filter.by(s -> true));
            p.run();
            """);
    assertThat(output).startsWith("Wrote 6 files:");
  }

  @Test
  void aVariableUsedTwiceNeverGivesOneStepTheOthersLambda() {
    type("var others = p.apply(\"Others\", Create.of(\"wren\"));");
    type("var reused = others.apply(" + map("s + 1") + ");\nreused.apply(" + write("one") + ");");
    type("var reused = words.apply(" + map("s + 2") + ");");
    String output = type("p.run();");
    if (host == Prompt.Host.SHELL) {
      assertThat(dir.resolve("one")).hasContent("wren1");
    } else {
      // Stock jshell has overwritten the first lambda, so refusing is all that is left.
      assertThat(output).contains("Nothing was run");
    }
  }

  @Test
  void aSecondWriteToOnePlaceRemovesTheFirstsShardsAndNamesOthers() throws IOException {
    Files.writeString(dir.resolve("part-00002-of-00003.txt"), "of another program");
    type(
        "run(words.apply(TextIO.write().to(dir + \"part\").withSuffix(\".txt\").withNumShards(2)))");
    assertThat(
            type(
                "p.apply(Create.of(\"x\")).apply(TextIO.write().to(dir + \"part\").withSuffix(\".txt\").withNumShards(1));\np.run();"))
        .isEqualTo(
            """
            Replaced step "TextIO.Write".
            Wrote 1 file:
              DIR/part-00000-of-00001.txt
            Removed 2 shards of this session's earlier write.
            Left over from an earlier write, and not deleted (a glob would read them too):
              DIR/part-00002-of-00003.txt
            """
                .replace("DIR", dir.toString()));
    assertThat(dir.toFile().list()).hasSize(2);
  }

  @Test
  void editsToBodiesAndVariablesRunAtOnce() {
    String fn =
        "class Tag extends DoFn<String, String> { @ProcessElement public void process(@Element String s, OutputReceiver<String> out) { out.output(%s); } }";
    type(
        "int times = 1;\nString wrap(String s) { return s.repeat(times); }\n"
            + fn.formatted("wrap(s)"));
    type("var tag = new Tag();\nvar tagged = words.apply(ParDo.of(tag));");
    assertThat(sorted("tagged")).isEqualTo("[finch, owl]");
    type(fn.formatted("wrap(s.substring(0, 1))"));
    assertThat(sorted("tagged")).isEqualTo("[f, o]");
    type("String wrap(String s) { return s.toUpperCase().repeat(times); }\ntimes = 2;");
    assertThat(sorted("tagged")).isEqualTo("[FF, OO]");
    assertThat(type("System.out.println(tag != null);")).isEqualTo("true\n");
  }

  @Test
  void aCollectionSurvivesANewTypeForAVariableThatItsLambdaReads() {
    type("int mark = 1;\nvar suffixed = words.apply(" + map("s + mark") + ");");
    type("long mark = 5;");
    assertThat(sorted("suffixed")).isEqualTo("[finch5, owl5]");
  }

  @Test
  void aNewShapeIsFollowedOrInStockJshellRefused() {
    String fn =
        "class Pad extends DoFn<String, String> { %s @ProcessElement public void process(@Element String s, OutputReceiver<String> out) { out.output(s + n); } }";
    type(fn.formatted("int n = 1;"));
    String apply = "var padded = words.apply(\"Pad\", ParDo.of(new Pad()));";
    type(apply + "\nvar saved = padded.apply(\"Save\", " + write("out") + ");");
    for (String edit : new String[] {"int n = 2;", "long n = 3;"}) {
      type(fn.formatted(edit));
      String n = edit.replaceAll("\\D", "");
      if (host == Prompt.Host.SHELL) {
        assertThat(sorted("padded")).isEqualTo("Rebuilt \"Pad\".\n[finch" + n + ", owl" + n + "]");
      } else {
        assertThat(sorted("padded") + type("run(saved)") + type("p.run();"))
            .containsPattern("(?s)(Nothing was run: step \"Pad\" [^\n]* class Pad.*){3}");
      }
    }
    type(apply);
    assertThat(sorted("padded")).isEqualTo("[finch3, owl3]");

    type(
        "record Size(int n) {}\nvar sizes = p.apply(Create.of(new Size(1)));\nPCollection<?> same = null; same = sizes;");
    type("record Size(int n, String unit) {}");
    assertThat(type("show(same)")).contains("Nothing was run", "Size");
    type("record Size(int count) {}");
    if (host == Prompt.Host.SHELL) {
      assertThat(sorted("sizes")).endsWith("[Size[count=1]]");
    }
  }

  @Test
  void anEditedBuilderMethodIsFollowedOrInStockJshellRefused() {
    String builder =
        "PCollection<String> longOnes(PCollection<String> in) { return in.apply(Filter.greaterThan(\"%s\")); }";
    type(builder.formatted("a") + "\nvar kept = longOnes(words);");
    type(builder.formatted("g"));
    assertThat(sorted("kept"))
        .contains(host == Prompt.Host.SHELL ? "\n[owl]" : "an old definition of method longOnes");
  }

  @Test
  void anEditedCompositeIsExpandedAgain() {
    String composite =
        "class Above extends PTransform<PCollection<String>, PCollection<String>> { public PCollection<String> expand(PCollection<String> in) { return in.apply(Filter.greaterThan(\"%s\")); } }";
    type(composite.formatted("a") + "\nvar above = words.apply(new Above());");
    type(composite.formatted("g"));
    assertThat(sorted("above")).isEqualTo("Rebuilt \"Above\".\n[owl]");
  }

  @Test
  void aValueThatIsDeclaredAgainIsFollowedOrInStockJshellRefused() {
    type("String least = \"a\";\nvar past = words.apply(\"Past\", Filter.greaterThan(least));");
    type("least = \"z\";");
    assertThat(sorted("past")).isEqualTo("[finch, owl]");
    type("String least = \"g\";");
    assertThat(sorted("past"))
        .contains(host == Prompt.Host.SHELL ? "\n[owl]" : "built with an earlier least");
  }

  @Test
  void stepsFollowTheirInputToANewPipelineAndPastARemovedStep() {
    type(
        "var some = words.apply(Filter.greaterThan(\"g\"));\nvar stored = some.apply("
            + write("out")
            + ");");
    type(
        "var p = Pipeline.create();\nvar words = p.apply(\"Words\", Create.of(\"wren\", \"emu\"));");
    type("run(stored)");
    assertThat(dir.resolve("out")).hasContent("wren");
    type("var some = words;\nrun(stored)");
    assertThat(dir.resolve("out")).content().hasLineCount(2);
  }

  @Test
  void anEditedStaticInitializerIsSeen() {
    String fn =
        "class Stop extends DoFn<String, String> { static final Set<String> STOP = Set.of(\"%s\"); @ProcessElement public void f(@Element String s, OutputReceiver<String> o) { if (!STOP.contains(s)) o.output(s); } }";
    type(fn.formatted("owl") + "\nvar rest = words.apply(ParDo.of(new Stop()));");
    assertThat(sorted("rest")).isEqualTo("[finch]");
    type(fn.formatted("finch"));
    assertThat(sorted("rest")).endsWith("[owl]");
  }

  @Test
  void aDeclarationThatWasDroppedAndMadeAgainIsCurrent() {
    String fn =
        "class Cut extends DoFn<String, String> { %s @ProcessElement public void f(@Element String s, OutputReceiver<String> o) { o.output(s.substring(%d)); } }";
    type(
        fn.formatted("", 0)
            + "\n"
            + fn.formatted("int unused;", 1)
            + "\n/drop Cut\n"
            + fn.formatted("", 2));
    assertThat(sorted("words.apply(ParDo.of(new Cut()))")).isEqualTo("[l, nch]");
  }

  @Test
  void aMethodThatIsCalledAgainAddsItsSteps() {
    type(
        "void save(String name) { p.apply(\"Read\", Create.of(name)).apply(\"Write\", TextIO.write().to(dir + name).withoutSharding()); }");
    assertThat(type("save(\"jan\");\nsave(\"feb\");\np.run();")).startsWith("Wrote 2 files");
  }

  @Test
  void anEditedOptionsDefaultIsUsed() {
    String options =
        "public interface Settings extends PipelineOptions { @Default.String(\"%s\") String getBird(); void setBird(String bird); }";
    type(options.formatted("owl") + "\nvar settings = PipelineOptionsFactory.as(Settings.class);");
    String print =
        "System.out.println(settings.getBird() + \" \" + PipelineOptionsFactory.as(Settings.class).getBird());";
    assertThat(type(print)).isEqualTo("owl owl\n");
    type(options.formatted("wren"));
    assertThat(type(print)).isEqualTo("wren wren\n");
    assertThat(type("settings.setBird(\"tit\");\n" + print)).isEqualTo("tit wren\n");
  }

  @Test
  void aThrowingDoFnIsReportedWithStepElementAndLine() {
    type(
        """
        class Parse extends DoFn<String, Integer> {
          @ProcessElement public void process(@Element String word, OutputReceiver<Integer> out) {
            out.output(100 / (word.length() - 3));
          }
        }
        var parsed = words.apply("Parse", ParDo.of(new Parse()));
        """);
    for (String run :
        new String[] {
          "show(parsed)",
          "p.run();",
          "p.run(PipelineOptionsFactory.fromArgs(\"--runner=FusedRunner\").create());"
        }) {
      assertThat(type(run))
          .contains("Step \"Parse\" failed on element \"owl\"\n  ArithmeticException: / by zero\n")
          .containsPattern(
              host == Prompt.Host.SHELL
                  ? "at Parse.process, snippet \\d+, line 3:   out.output\\(100 / "
                  : "at Parse.process \\(#\\d+:3\\)")
          .doesNotContain("REPL", "DoFnRunner");
      assertThat(type("lastError()"))
          .contains("ArithmeticException", "at REPL.", "at dev.beamlab.");
    }
    assertThat(
            type(
                "try { p.run(); } catch (Pipeline.PipelineExecutionException e) { System.out.println(e.getCause()); }"))
        .isEqualTo("java.lang.ArithmeticException: / by zero\n");
    assertThat(type("drop(\"Parse\");\np.run();")).isEqualTo("Dropped \"Parse\".\n");
  }

  @Test
  void mutatingAnElementIsCaughtAndAltersNothingElse() {
    type(
        """
        var lists = words.apply(MapElements.into(TypeDescriptors.lists(TypeDescriptors.strings())).via(s -> new ArrayList<>(List.of(s))));
        cache(lists);
        var mutated = lists.apply("Mutate", MapElements.into(TypeDescriptors.integers()).via(list -> { list.add("x"); return list.size(); }));
        """);
    assertThat(type("show(mutated)")).contains("Step \"Mutate\"", "IllegalMutationException");
    assertThat(sorted("lists")).isEqualTo("From the cache of lists.\n[[finch], [owl]]");
  }

  @Test
  void varWorksWithBeamsAnnotatedTypes() {
    assertThat(type("var n = words.apply(Count.globally());")).isEmpty();
    assertThat(sorted("n")).isEqualTo("[2]");
  }
}
