package dev.beamlab.library;

import dev.beamlab.library.elements.Declaration;
import dev.beamlab.library.elements.ElementText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.runners.AppliedPTransform;
import org.apache.beam.sdk.runners.PTransformMatcher;
import org.apache.beam.sdk.runners.PTransformOverride;
import org.apache.beam.sdk.runners.PTransformOverrideFactory;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.util.construction.ReplacementOutputs;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.jspecify.annotations.Nullable;

/**
 * For testing a whole job with PAssert, without letting it write.
 *
 * <pre>{@code
 * PCollection<?> written = DryRun.inputOf(pipeline, "Write");
 * DryRun.skip(pipeline, "Write");
 * PAssert.that(DryRun.asText(written)).containsInAnyOrder("KV{owl, 2}");
 * }</pre>
 */
public final class DryRun {
  private DryRun() {}

  /** The names of the top-level steps, in order. */
  public static List<String> steps(Pipeline pipeline) {
    return topLevel(pipeline).stream().map(Node::getFullName).toList();
  }

  /** The collection that the top-level step of this name is applied to. */
  public static PCollection<?> inputOf(Pipeline pipeline, String step) {
    List<PCollection<?>> inputs = mainInputs(find(pipeline, step));
    if (inputs.size() != 1) {
      throw new IllegalArgumentException("Step " + step + " has " + inputs.size() + " inputs.");
    }
    return inputs.get(0);
  }

  /** A step's inputs, without its side inputs. */
  public static List<PCollection<?>> mainInputs(Node step) {
    Map<TupleTag<?>, PCollection<?>> main = new HashMap<>(step.getInputs());
    main.keySet()
        .removeAll(Objects.requireNonNull(step.getTransform()).getAdditionalInputs().keySet());
    return List.copyOf(main.values());
  }

  /** Makes these top-level steps do nothing, and give empty collections. */
  public static void skip(Pipeline pipeline, String... steps) {
    for (String step : steps) {
      String name = find(pipeline, step).getFullName();
      PTransformMatcher named =
          each ->
              each.getFullName().equals(name) && !(each.getTransform() instanceof Skipping.Nothing);
      pipeline.replaceAll(List.of(PTransformOverride.of(named, new Skipping())));
    }
  }

  /** Each element as {@link #text(Object, Coder)}, in its own window. */
  public static <T> PCollection<String> asText(PCollection<T> elements) {
    Coder<T> coder = elements.getCoder();
    return elements.apply(
        "Text of " + elements.getName().replace('/', ' '),
        MapElements.into(TypeDescriptors.strings()).via((T element) -> text(element, coder)));
  }

  /**
   * One line that does not depend on the runner: what is in a group, a set or a map is sorted, and
   * a double has nine digits. A list keeps its order. Only the coder can tell the two apart, since
   * a runner may hand over a group as a List.
   */
  public static String text(@Nullable Object element, @Nullable Coder<?> coder) {
    return ElementText.canonical(element, new Declaration(coder));
  }

  /** As {@link #text(Object, Coder)} with no coder, so that every List keeps its order. */
  public static String text(@Nullable Object element) {
    return text(element, null);
  }

  /** For {@code satisfies}: as {@code containsInAnyOrder}, but quick for many elements. */
  public static SerializableFunction<Iterable<String>, Void> areExactly(Collection<String> wanted) {
    List<String> sorted = wanted.stream().sorted().toList();
    return elements -> {
      List<String> given = new ArrayList<>();
      elements.forEach(given::add);
      given.sort(null);
      for (int i = 0; i < Math.max(given.size(), sorted.size()); i++) {
        String expected = i < sorted.size() ? sorted.get(i) : "no more";
        String actual = i < given.size() ? given.get(i) : "no more";
        if (i >= Math.min(given.size(), sorted.size()) || !expected.equals(actual)) {
          throw new AssertionError(
              "Element %d in order: expected %s but found %s".formatted(i + 1, expected, actual));
        }
      }
      return null;
    };
  }

  /** For {@code satisfies}: there are this many elements. */
  public static SerializableFunction<Iterable<String>, Void> number(long wanted) {
    return elements -> {
      long count = StreamSupport.stream(elements.spliterator(), false).count();
      if (count != wanted) {
        throw new AssertionError("Expected " + wanted + " elements but found " + count);
      }
      return null;
    };
  }

  private static Node find(Pipeline pipeline, String step) {
    for (Node node : topLevel(pipeline)) {
      if (node.getFullName().equals(step)) {
        return node;
      }
    }
    throw new IllegalArgumentException("There is no step " + step + " in " + steps(pipeline));
  }

  private static List<Node> topLevel(Pipeline pipeline) {
    List<Node> nodes = new ArrayList<>();
    pipeline.traverseTopologically(
        new Pipeline.PipelineVisitor.Defaults() {
          @Override
          public CompositeBehavior enterCompositeTransform(Node node) {
            visitPrimitiveTransform(node);
            return CompositeBehavior.ENTER_TRANSFORM;
          }

          @Override
          public void visitPrimitiveTransform(Node node) {
            if (!node.isRootNode() && node.getEnclosingNode().isRootNode()) {
              nodes.add(node);
            }
          }
        });
    return nodes;
  }

  /** Replaces a step with one that reads nothing and gives empty collections. */
  private static final class Skipping
      implements PTransformOverrideFactory<PInput, POutput, PTransform<PInput, POutput>> {

    @Override
    public PTransformReplacement<PInput, POutput> getReplacementTransform(
        AppliedPTransform<PInput, POutput, PTransform<PInput, POutput>> step) {
      return PTransformReplacement.of(step.getPipeline().begin(), new Nothing(step.getOutputs()));
    }

    @Override
    public Map<PCollection<?>, ReplacementOutput> mapOutputs(
        Map<TupleTag<?>, PCollection<?>> outputs, POutput replacement) {
      return ReplacementOutputs.tagged(outputs, replacement);
    }

    @SuppressWarnings("serial") // Serializable only by inheritance.
    private static final class Nothing extends PTransform<PInput, POutput> {
      private final transient Map<TupleTag<?>, PCollection<?>> outputs;

      Nothing(Map<TupleTag<?>, PCollection<?>> outputs) {
        this.outputs = outputs;
      }

      @Override
      @SuppressWarnings("unchecked") // Each tag is that of the collection whose coder is used.
      public POutput expand(PInput input) {
        Pipeline pipeline = input.getPipeline();
        // A step with no parts would be taken for a primitive, which no runner knows.
        pipeline.apply("Nothing", Create.empty(VoidCoder.of()));
        PCollectionTuple all = PCollectionTuple.empty(pipeline);
        int number = 0;
        for (var output : outputs.entrySet()) {
          PCollection<?> empty =
              pipeline.apply("Empty" + number++, Create.empty(output.getValue().getCoder()));
          all = all.and((TupleTag<Object>) output.getKey(), (PCollection<Object>) empty);
        }
        return all;
      }
    }
  }
}
