package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.Distinct;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After any sequence of edits, a look is today's answer. */
class RandomSessionsIT extends InEveryHost {
  private static final Map<Integer, Queue<String>> FOUND = new ConcurrentHashMap<>();
  private static final List<Integer> SOURCE = List.of(1, 2, 3, 4, 5, 6, 6);

  private record Step(int input, int kind, int constant) {}

  private final List<Step> steps = new ArrayList<>();

  private int factor = 1;
  private int offset = 0;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void looksEqualAFreshDirectRunnerPipelineOfTheCurrentCode(int seed) {
    Random random = new Random(seed * 31L + host.name().hashCode());
    type("int factor = 1;\nint shift(int n) { return n * factor + 0; }");
    type("var v0 = p.apply(Create.of(" + SOURCE.toString().replaceAll("[\\[\\]]", "") + "));");
    steps.add(null);
    for (int turn = 0; turn < 30; turn++) {
      int any = random.nextInt(steps.size());
      switch (random.nextInt(9)) {
        case 0, 1 -> apply(steps.size(), new Step(any, random.nextInt(4), random.nextInt(4)));
        case 2 -> {
          if (any > 0) {
            apply(any, new Step(steps.get(any).input(), random.nextInt(4), random.nextInt(4)));
          }
        }
        case 3 -> type("factor = " + (factor = random.nextInt(3) + 1) + ";");
        case 4 ->
            type("int shift(int n) { return n * factor + " + (offset = random.nextInt(5)) + "; }");
        case 5 ->
            assertThat(
                    type("v" + any + ".apply(\"S" + (any + 1) + "\", Select.fieldNames(\"x\"));"))
                .contains("no schema");
        case 6 -> type("cache(v" + any + ");");
        default -> look(any, fresh());
      }
    }

    Map<Integer, Queue<String>> expected = fresh();
    for (int i = 0; i < steps.size(); i++) {
      look(i, expected);
    }
    assertThat(type("System.out.println(p.run().waitUntilFinish());")).endsWith("DONE\n");
  }

  private void apply(int index, Step step) {
    String transform =
        switch (step.kind()) {
          case 0 ->
              "MapElements.into(TypeDescriptors.integers()).via(n -> shift(n) + "
                  + step.constant()
                  + ")";
          case 1 -> "Filter.by(n -> n % (factor + 1) != " + step.constant() + ")";
          case 2 -> "Distinct.create()";
          default -> "Sum.integersGlobally().withoutDefaults()";
        };
    type("var v%d = v%d.apply(\"S%d\", %s);".formatted(index, step.input(), index, transform));
    if (index == steps.size()) {
      steps.add(step);
    }
    steps.set(index, step);
  }

  private void look(int index, Map<Integer, Queue<String>> expected) {
    String seen = sorted("v" + index);
    assertThat(seen).endsWith(expected.get(index).stream().sorted().toList().toString());
  }

  private Map<Integer, Queue<String>> fresh() {
    Pipeline pipeline =
        Pipeline.create(PipelineOptionsFactory.fromArgs("--blockOnRun=false").create());
    List<PCollection<Integer>> made = new ArrayList<>();
    for (Step step : steps) {
      int index = made.size();
      made.add(
          step == null
              ? pipeline.apply(Create.of(SOURCE))
              : made.get(step.input()).apply("S" + index, transform(step, factor, offset)));
      FOUND.put(index, new ConcurrentLinkedQueue<>());
      made.get(index)
          .apply(
              "Find" + index,
              MapElements.into(TypeDescriptors.booleans()).via(n -> FOUND.get(index).add("" + n)));
    }
    assertThat(pipeline.run().waitUntilFinish(Duration.standardSeconds(30)))
        .isEqualTo(PipelineResult.State.DONE);
    return FOUND;
  }

  private static PTransform<? super PCollection<Integer>, PCollection<Integer>> transform(
      Step step, int factor, int offset) {
    int constant = step.constant();
    return switch (step.kind()) {
      case 0 ->
          MapElements.into(TypeDescriptors.integers())
              .via((Integer n) -> n * factor + offset + constant);
      case 1 -> Filter.by((Integer n) -> n % (factor + 1) != constant);
      case 2 -> Distinct.<Integer>create();
      default -> Sum.integersGlobally().withoutDefaults();
    };
  }
}
