package dev.beamlab.engine;

import static dev.beamlab.engine.Trials.RUNNER;
import static dev.beamlab.engine.Trials.collect;
import static dev.beamlab.engine.Trials.failureOf;
import static dev.beamlab.engine.Trials.numbers;
import static dev.beamlab.engine.Trials.tap;
import static dev.beamlab.engine.Trials.values;
import static org.apache.beam.sdk.values.TypeDescriptors.integers;
import static org.apache.beam.sdk.values.TypeDescriptors.kvs;
import static org.apache.beam.sdk.values.TypeDescriptors.lists;
import static org.apache.beam.sdk.values.TypeDescriptors.longs;
import static org.apache.beam.sdk.values.TypeDescriptors.strings;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.ToString;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.util.IllegalMutationException;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.WindowedValues;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.junit.jupiter.api.Test;

class ChecksTest {
  private static final Coder<List<Long>> LISTS = ListCoder.of(VarLongCoder.of());
  private static final FusedRunner UNCHECKED = RUNNER.withChecks(false);

  private static PCollection<List<Long>> listsOf(long count) {
    return numbers(count)
        .apply("Wrap", MapElements.into(lists(longs())).via(n -> new ArrayList<>(List.of(n))))
        .setCoder(LISTS);
  }

  /** Empties each list whose first number is at least {@code from}, and gives its size before. */
  private static PCollection<Integer> spoil(String name, PCollection<List<Long>> lists, long from) {
    return lists.apply(
        name,
        MapElements.into(integers())
            .via(
                list -> {
                  int size = list.size();
                  if (size > 0 && list.get(0) >= from) {
                    list.clear();
                  }
                  return size;
                }));
  }

  @Test
  void catchesOneMutatedInputOfASmallCollectionAndBlamesTheRightStep() {
    PCollection<List<Long>> passed = listsOf(1000).apply("Pass", Filter.by(list -> true));
    StepFailure failure = failureOf(spoil("Spoil", passed, 999).getPipeline());
    assertThat(failure.step()).startsWith("Spoil/");
    assertThat(failure.element()).isEqualTo(List.of(999L));
    assertThat(failure.cause())
        .isInstanceOf(IllegalMutationException.class)
        .hasMessageContaining("mutated its input [999], which is now []");
  }

  @Test
  void samplesTheLaterElementsOfALargeCollection() {
    StepFailure failure = failureOf(spoil("Spoil", listsOf(1_000_000), 500_000).getPipeline());
    assertThat(failure.cause()).isInstanceOf(IllegalMutationException.class);
  }

  private static final class Reusing extends DoFn<Long, List<Long>> {
    private final List<Long> buffer = new ArrayList<>();

    @ProcessElement
    public void process(@Element Long n, OutputReceiver<List<Long>> out) {
      buffer.add(n);
      out.output(buffer);
    }
  }

  @Test
  void catchesAMutatedOutput() {
    PCollection<List<Long>> lists = numbers(2).apply("Reuse", ParDo.of(new Reusing()));
    StepFailure failure = failureOf(lists.apply(Filter.by(list -> true)).getPipeline());
    assertThat(failure.step()).startsWith("Reuse/");
    assertThat(failure.cause())
        .hasMessageContaining("mutated [0] after it was output, and it is now [0, 1]");
  }

  private static final class Faulty extends CustomCoder<String> {
    private final boolean greedy;

    Faulty(boolean greedy) {
      this.greedy = greedy;
    }

    @Override
    public void encode(String value, OutputStream out) throws IOException {
      StringUtf8Coder.of().encode(value.toLowerCase(Locale.ROOT), out);
    }

    @Override
    public String decode(InputStream in) throws IOException {
      String value = StringUtf8Coder.of().decode(in);
      return greedy ? value + in.readAllBytes().length : value;
    }
  }

  private static Pipeline words(Coder<String> coder, String word) {
    return numbers(1)
        .apply("Word", MapElements.into(strings()).via(n -> word))
        .setCoder(coder)
        .getPipeline();
  }

  @Test
  void catchesAnElementThatItsCoderCannotRoundTrip() {
    assertThat(failureOf(words(new Faulty(false), "Owl")).cause())
        .hasMessageContaining("cannot round-trip Owl: it came back as owl");
    assertThat(failureOf(words(new Faulty(true), "owl")).cause())
        .hasMessageContaining("must read exactly what its encode wrote");
    StepFailure nothing = failureOf(words(StringUtf8Coder.of(), null));
    assertThat(nothing.step()).startsWith("Word/");
    assertThat(nothing.hasElement()).isTrue();
    assertThat(nothing.cause()).hasMessageContaining("null String");
  }

  private record Markup(String text) implements Serializable {
    Markup {
      text = text.replace("&", "&amp;");
    }
  }

  @Test
  void namesTheFieldThatOneElementOfManyLoses() {
    PCollection<Markup> markup =
        numbers(20_000)
            .apply(
                MapElements.into(TypeDescriptor.of(Markup.class))
                    .via(n -> new Markup(n == 17_777 ? "&" : "owl")));
    assertThat(failureOf(markup.apply(ToString.elements()).getPipeline()).cause())
        .hasMessageContaining("with &amp;amp; for &amp; in the field text");
  }

  @Test
  void catchesEveryNullAmongTextNumbersAndTheirPairs() {
    PCollection<String> text =
        numbers(100_000).apply(MapElements.into(strings()).via(n -> n == 77_777 ? null : "owl"));
    assertThat(failureOf(text.getPipeline()).cause()).hasMessageContaining("null String");

    PCollection<KV<String, Long>> pairs =
        numbers(100_000)
            .apply(
                MapElements.into(kvs(strings(), longs()))
                    .via(n -> KV.of("owl", n == 77_777 ? null : n)));
    assertThat(failureOf(pairs.getPipeline()).element()).isEqualTo(KV.of("owl", null));
  }

  @Test
  void acceptsWhatBeamsOwnCodersChangeByDesign() {
    PCollection<String> broken =
        numbers(1).apply(MapElements.into(strings()).via(n -> "half \ud83e"));
    assertThat(collect(broken.apply(ToString.elements()))).containsExactly("half ?");
  }

  @Test
  void keysThatEncodeAlikeAreOneGroupFarIntoACollection() {
    PCollection<String> initials =
        numbers(30_000)
            .apply(
                MapElements.into(strings())
                    .via(n -> List.of("\ud83d", "\ud83e", "\ud83e\udd89").get((int) (n % 3))));
    assertThat(collect(initials.apply(Count.perElement())))
        .containsExactlyInAnyOrder(KV.of("?", 20_000L), KV.of("\ud83e\udd89", 10_000L));
  }

  @Test
  void checksCanBeTurnedOff() {
    assertThat(collect(UNCHECKED, spoil("Spoil", listsOf(2), 0))).containsExactly(1, 1);
  }

  @Test
  void oneBranchsMutationReachesNoOtherBranchOrTap() {
    PCollection<List<Long>> lists = listsOf(2);
    var first = tap(spoil("First", lists, 0));
    var tapped = tap(lists);
    var second = tap(spoil("Second", lists, 0));
    UNCHECKED.run(lists.getPipeline());
    assertThat(values(first.get())).containsExactly(1, 1);
    assertThat(values(second.get())).containsExactly(1, 1);
    assertThat(values(tapped.get())).containsExactly(List.of(0L), List.of(1L));
  }

  private static final class Both extends DoFn<List<Long>, List<Long>> {
    static final TupleTag<List<Long>> MAIN = new TupleTag<>("main");
    static final TupleTag<List<Long>> OTHER = new TupleTag<>("other");

    @ProcessElement
    public void process(ProcessContext c) {
      c.output(c.element());
      c.output(OTHER, c.element());
    }
  }

  @Test
  void anObjectEmittedUnderTwoTagsIsNotShared() {
    PCollectionTuple both =
        listsOf(1)
            .apply(ParDo.of(new Both()).withOutputTags(Both.MAIN, TupleTagList.of(Both.OTHER)));
    spoil("Main", both.get(Both.MAIN).setCoder(LISTS), 0);
    assertThat(collect(UNCHECKED, both.get(Both.OTHER).setCoder(LISTS)))
        .containsExactly(List.of(0L));
  }

  @Test
  void aMutationReachesNoLaterRun() {
    List<Long> list = new ArrayList<>(List.of(7L));
    Pipeline p = Pipeline.create();
    List<PCollection<List<Long>>> sources =
        List.of(
            p.apply(Create.<List<Long>>of(List.of(list, list)).withCoder(LISTS)),
            p.apply(TestStream.create(LISTS).addElements(list).advanceWatermarkToInfinity()),
            p.apply(
                Replay.of(
                    List.of(List.of(WindowedValues.valueInGlobalWindow(list))),
                    LISTS,
                    WindowingStrategy.globalDefault())));
    var sizes =
        sources.stream().map(source -> tap(spoil("Spoil " + source.getName(), source, 0))).toList();
    for (int run = 0; run < 2; run++) {
      UNCHECKED.run(p);
      assertThat(sizes).allSatisfy(seen -> assertThat(values(seen.get())).containsOnly(1));
    }
    assertThat(list).containsExactly(7L);
  }

  private static final class SpoilSide extends DoFn<Long, Integer> {
    @ProcessElement
    public void process(@SideInput("side") List<List<Long>> side, OutputReceiver<Integer> out) {
      out.output(side.get(0).size());
      side.get(0).clear();
    }
  }

  @Test
  void eachStepHasItsOwnCopyOfASideInput() {
    PCollectionView<List<List<Long>>> view = listsOf(1).apply(View.asList());
    PCollection<Long> main = view.getPipeline().apply(Create.of(1L));
    var first = tap(main.apply("First", ParDo.of(new SpoilSide()).withSideInput("side", view)));
    assertThat(
            collect(
                UNCHECKED,
                main.apply("Second", ParDo.of(new SpoilSide()).withSideInput("side", view))))
        .containsExactly(1);
    assertThat(values(first.get())).containsExactly(1);
  }
}
