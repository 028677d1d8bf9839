package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VerbsIT extends InEveryHost {
  @Test
  void showLaysOutRecordsAndSaysWhenThereIsMore() {
    type(
        """
        record Bird(String name, int seen, byte[] tag) {}
        var birds = p.apply(Create.of(new Bird("鳥", 1200, new byte[] {1, -1}), new Bird("o\\033[2J", 7, null), new Bird("x", 0, null)));
        """);
    assertThat(type("show(birds, 2)"))
        .isEqualTo(
            """
            name        seen  tag
            ----------  ----  ---------------
            鳥          1200  (2 bytes) 01 ff
            o\\u001b[2J     7  null
            First 2 rows; there are more.
            """);
  }

  @Test
  void aLookFiresNoSinkAndNoOtherBranchBeforeOrAfterARun() throws Exception {
    type(
        """
        var source = p.apply(Create.of("a", "b"));
        source.apply(TextIO.write().to(dir + "out").withoutSharding());
        source.apply(MapElements.into(TypeDescriptors.strings()).via(s -> { System.out.println("other"); return s; }));
        var upper = source.apply(MapElements.into(TypeDescriptors.strings()).via(s -> s.toUpperCase()));
        """);
    String before = type("graph(p, 9)");
    assertThat(sorted("upper")).isEqualTo("[A, B]");
    assertThat(dir).isEmptyDirectory();
    assertThat(type("p.run().waitUntilFinish();")).contains("other\nother\n", "Wrote 1 file");
    Files.delete(dir.resolve("out"));
    assertThat(sorted("upper")).isEqualTo("[A, B]");
    assertThat(dir).isEmptyDirectory();
    assertThat(type("graph(p, 9)")).isEqualTo(before);
    assertThat(type("p.run().waitUntilFinish();")).contains("other\nother\n", "Wrote 1 file");
  }

  @Test
  void aLookLeavesOutASinkInsideAComposite() {
    type(
        """
        class Audited extends PTransform<PCollection<String>, PCollection<Long>> {
          public PCollection<Long> expand(PCollection<String> in) {
            in.apply(TextIO.write().to(dir + "audit"));
            return in.apply(Count.globally());
          }
        }
        """);
    assertThat(sorted("p.apply(Create.of(\"a\", \"b\")).apply(new Audited())")).isEqualTo("[2]");
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void runFiresOnlyTheSinksItIsGiven() {
    type(
        """
        var letters = p.apply(Create.of("a"));
        var first = letters.apply(TextIO.write().to(dir + "first").withoutSharding());
        var second = letters.apply(TextIO.write().to(dir + "second").withoutSharding());
        """);
    assertThat(type("run(second)")).isEqualTo("Wrote 1 file:\n  " + dir.resolve("second") + "\n");
    assertThat(dir.resolve("second")).hasContent("a");
    assertThat(dir.resolve("first")).doesNotExist();
  }

  @Test
  void takeGivesTheFirstLinesAndStopsReading() throws Exception {
    Files.write(dir.resolve("n.txt"), IntStream.range(0, 500_000).mapToObj(i -> "" + i).toList());
    type(
        """
        class Mapped { static final java.util.concurrent.atomic.AtomicLong COUNT = new java.util.concurrent.atomic.AtomicLong(); }
        var numbers = p.apply(TextIO.read().from(dir + "n.txt")).apply(MapElements.into(TypeDescriptors.strings()).via(s -> { Mapped.COUNT.incrementAndGet(); return s; }));
        """);
    assertThat(type("System.out.println(take(numbers, 3) + \" \" + (Mapped.COUNT.get() < 1000));"))
        .isEqualTo("[0, 1, 2] true\n");
    assertThat(type("System.out.println(collect(numbers).indexOf(\"499999\"));"))
        .endsWith("499999\n");
  }

  @Test
  void describeAndProfileSumUpEveryElement() {
    type(
        """
        var keyed = p.apply("Numbers", Create.of(1, 2, 3, 3, 3)).apply("Key", MapElements.into(TypeDescriptors.kvs(TypeDescriptors.integers(), TypeDescriptors.integers())).via(n -> { Metrics.counter("mine", "seen").inc(); return KV.of(n, n); }));
        var sums = keyed.apply("Sum", Sum.integersPerKey());
        """);
    assertThat(type("describe(sums)"))
        .contains(
            "PCollection<KV<Integer, Integer>>",
            "KvCoder(VarIntCoder, VarIntCoder)",
            "GlobalWindows")
        .containsPattern("elements +3\n")
        .containsPattern("value +Integer +3 +0 +3 +1 +9 +4\\b");
    assertThat(type("profile(sums)"))
        .containsPattern("Key +5 +5 ")
        .containsPattern("Sum +5 +3 ")
        .containsPattern("Sum +3 +3 +60.0%")
        .containsPattern("Key +mine.seen +5");
  }

  @Test
  void graphOpensComposites() {
    type("var tally = p.apply(\"Words\", Create.of(\"a\")).apply(\"Tally\", Count.perElement());");
    assertThat(type("graph(tally)"))
        .contains("Words", "Tally", "KV<String, Long>")
        .doesNotContain("Init");
    assertThat(type("graph(p, \"Tally\")")).contains("Tally:", "Init");
    assertThat(type("graph(p, \"Talley\")"))
        .contains("no step named \"Talley\"", "\"Words\", \"Tally\"");
  }

  @Test
  void badInputGetsAShortErrorNamingTheCause() {
    assertThat(type("show(p.apply(TextIO.read().from(dir + \"absent.txt\")))"))
        .contains("found no file that matches " + dir.resolve("absent.txt"))
        .hasLineCount(2);
    assertThat(type("collect(p.apply(TextIO.read().from(dir + \"*.none\")))"))
        .contains("found no file that matches " + dir + "/*.none")
        .hasLineCount(2);
    assertThat(
            type(
                "show(p.apply(FileIO.match().filepattern(dir + \"*.none\").withEmptyMatchTreatment(org.apache.beam.sdk.io.fs.EmptyMatchTreatment.ALLOW)))"))
        .contains("No file matches " + dir + "/*.none", "0 rows");
    assertThat(type("show(null)")).contains("show was given null.").hasLineCount(2);
    assertThat(type("take(p.apply(Create.of(1)), -1)")).contains("take was given -1");
  }

  @Test
  void helpNamesEveryVerb() {
    assertThat(type("help()")).contains(ImportsTest.verbs().map(verb -> verb + "(").toList());
  }
}
