package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Each error is explained in the session's names, and its fix works when pasted. */
class ClassicErrorsIT extends InEveryHost {
  @Test
  void noCoder() {
    type(
        "class Hawk { String name; int score; Hawk(String name, int score) { this.name = name; } }");
    String create = "var hawks = p.apply(Create.of(new Hawk(\"a\", 1)));";
    String error = type(create);
    assertThat(error).contains("Unable to infer a coder", "Hawk").doesNotContain("REPL");
    assertThat(fixIn(error)).isEqualTo("record Hawk(String name, int score) {}");
    type(
        "var made = p.apply(Create.of(1)).apply(MapElements.into(TypeDescriptor.of(Hawk.class)).via(n -> new Hawk(\"b\", n)));");
    assertThat(type("made.apply(Count.globally());"))
        .contains("Unable to infer a coder for made", fixIn(error));
    type(fixIn(error) + "\n" + create);
    assertThat(sorted("hawks")).isEqualTo("[Hawk[name=a, score=1]]");
  }

  @Test
  void nondeterministicKey() {
    type("var weights = p.apply(Create.of(KV.of(1.5, \"a\")));");
    String error = type("weights.apply(\"Group\", GroupByKey.create());");
    assertThat(error)
        .contains("Step \"Group\" groups by a key of type Double", "not deterministic");
    assertThat(sorted("weights" + fixIn(error) + ".apply(Count.perKey())"))
        .isEqualTo("[KV{1.5, 1}]");

    type("class Ring implements Serializable { int id; }");
    assertThat(fixIn(type("p.apply(Create.of(new Ring())).apply(Count.perElement());")))
        .isEqualTo("record Ring(int id) {}");
  }

  @Test
  void emptyCreate() {
    String error = type("p.apply(\"None\", Create.of(List.of()));");
    assertThat(error).contains("Step \"None\" is an empty Create");
    assertThat(sorted("p.apply(" + fixIn(error) + ")")).isEqualTo("[]");
  }

  @Test
  void erasedLambdaType() {
    type(
        "var pairs = p.apply(Create.of(\"owl\")).apply(WithKeys.of((String s) -> s.substring(0, 1)));");
    String error = type("pairs.apply(GroupByKey.create());");
    assertThat(error).contains("coder for pairs", "Java erased the element type");
    type(fixIn(error));
    assertThat(sorted("pairs.apply(Count.perKey())")).isEqualTo("[KV{o, 1}]");
  }

  @Test
  void erasedTagType() {
    type(
        """
        var even = new TupleTag<Integer>() {};
        var odd = new TupleTag<Integer>();
        class Split extends DoFn<Integer, Integer> { @ProcessElement public void process(ProcessContext c) { c.output(odd, 1); } }
        var parts = p.apply(Create.of(1)).apply(ParDo.of(new Split()).withOutputTags(even, TupleTagList.of(odd)));
        """);
    String fix = fixIn(type("show(parts.get(odd))"));
    assertThat(fix).isEqualTo("parts.get(odd).setCoder(VarIntCoder.of())");
    type(fix);
    assertThat(sorted("parts.get(odd)")).isEqualTo("[1]");
  }

  @Test
  void groupingAnUnwindowedStream() {
    type("var ticks = p.apply(GenerateSequence.from(0));");
    String error = type("ticks.apply(\"Tally\", Count.perElement());");
    assertThat(error).contains("Step \"Tally\" groups a stream that has no windows");
    assertThat(fixIn(error)).startsWith("ticks.apply(Window.into(");
    assertThat(type(fixIn(error) + ".apply(Count.perElement());")).isEmpty();
  }

  @Test
  void unserializableCapture() {
    type(
        """
        class Link { }
        class Setting implements Serializable { List<Link> links = List.of(new Link()); }
        class Send extends DoFn<Integer, Integer> { Setting setting = new Setting(); @ProcessElement public void process() {} }
        var sent = p.apply(Create.of(1)).apply("Send", ParDo.of(new Send()));
        """);
    for (String run : new String[] {"show(sent)", "p.run();"}) {
      String error = type(run);
      assertThat(error).contains("Step \"Send\"", "Send.setting.links[0] holds a Link");
      assertThat(fixIn(error)).isEqualTo("transient List<Link> links;");
    }
  }

  @Test
  void wrongProcessElementSignature() {
    String fn = "class Odd extends DoFn<String, Integer> { %s }";
    String apply = "var odd = p.apply(Create.of(\"a\")).apply(ParDo.of(new Odd()));";
    String error = "";
    for (String method :
        new String[] {
          "public void process() {}",
          "@ProcessElement public void process(@Element Long n) {}",
          "@ProcessElement public void process(String s) {}"
        }) {
      error = type(fn.formatted(method) + "\n" + apply);
      assertThat(error)
          .contains(
              "Beam cannot use the methods of Odd",
              "@Element String element, OutputReceiver<Integer> out")
          .doesNotContain("REPL");
    }
    type(fn.formatted(fixIn(error)) + "\n" + apply);
    assertThat(sorted("odd")).isEqualTo("[]");
  }

  @Test
  void sideInputNotPassed() {
    type(
        """
        var numbers = p.apply(Create.of(1, 2));
        var largest = numbers.apply(Max.integersGlobally().asSingletonView());
        class Scale extends DoFn<Integer, Integer> { @ProcessElement public void process(ProcessContext c) { c.output(c.element() * c.sideInput(largest)); } }
        class Tagged extends DoFn<Integer, Integer> { @ProcessElement public void process(@SideInput("max") Integer max) {} }
        """);
    String error = type("show(numbers.apply(\"Scale\", ParDo.of(new Scale())))");
    assertThat(error).contains("Step \"Scale\" reads the side input largest, which was not passed");
    assertThat(sorted("numbers.apply(\"Scale\", ParDo.of(new Scale())" + fixIn(error) + ")"))
        .endsWith("[2, 4]");
    assertThat(fixIn(type("numbers.apply(ParDo.of(new Tagged()));")))
        .isEqualTo(".withSideInput(\"max\", largest)");
  }

  @Test
  void unknownOption() {
    assertThat(type("PipelineOptionsFactory.fromArgs(\"--runer=x\").create();"))
        .contains("There is no option --runer. Did you mean --runner?");
    type(fixIn(type("PipelineOptionsFactory.fromArgs(\"--birdName=owl\").create();")));
    assertThat(
            type(
                "System.out.println(PipelineOptionsFactory.fromArgs(\"--birdName=owl\").as(MyOptions.class).getBirdName());"))
        .isEqualTo("owl\n");
  }
}
