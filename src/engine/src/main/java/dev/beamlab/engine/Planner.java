package dev.beamlab.engine;

import dev.beamlab.engine.keyed.Combiner;
import dev.beamlab.engine.keyed.GroupStep;
import dev.beamlab.engine.keyed.TriggeredStep;
import dev.beamlab.engine.runtime.Clock;
import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Plan;
import dev.beamlab.engine.runtime.SerializedCode;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.steps.BoundedReadStep;
import dev.beamlab.engine.steps.DoFnSpec;
import dev.beamlab.engine.steps.EarlierFilesStep;
import dev.beamlab.engine.steps.FunctionStep;
import dev.beamlab.engine.steps.GateStep;
import dev.beamlab.engine.steps.MapStep;
import dev.beamlab.engine.steps.ParDoStep;
import dev.beamlab.engine.steps.ReplayStep;
import dev.beamlab.engine.steps.ReshuffleStep;
import dev.beamlab.engine.steps.SplittableStep;
import dev.beamlab.engine.steps.StatefulStep;
import dev.beamlab.engine.steps.TestStreamStep;
import dev.beamlab.engine.steps.UnboundedReadStep;
import dev.beamlab.engine.steps.ViewStep;
import dev.beamlab.engine.steps.WindowStep;
import dev.beamlab.engine.steps.WriteDirectories;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.IterableCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.io.BoundedReadFromUnboundedSource;
import org.apache.beam.sdk.io.FileBasedSink;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.io.WriteFiles;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Redistribute;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.reflect.DoFnInvokers;
import org.apache.beam.sdk.transforms.reflect.DoFnSignature;
import org.apache.beam.sdk.transforms.reflect.DoFnSignatures;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads a pipeline, without changing it, into steps that refer to nothing the user can alter. */
final class Planner extends Pipeline.PipelineVisitor.Defaults {
  private final List<Step> steps = new ArrayList<>();
  private final Map<PCollection<?>, Edge> edges = new HashMap<>();
  private final Map<PCollectionView<?>, ViewStep> views = new HashMap<>();
  private final WriteDirectories writes = new WriteDirectories();
  private final Clock clock = new Clock();

  static Plan plan(Pipeline pipeline) {
    Planner planner = new Planner();
    pipeline.traverseTopologically(planner);
    planner.steps.add(planner.writes);
    return new Plan(planner.steps, planner.clock);
  }

  @Override
  public CompositeBehavior enterCompositeTransform(TransformHierarchy.Node node) {
    Step whole = node.isRootNode() ? null : takeWhole(node);
    if (whole == null) {
      return CompositeBehavior.ENTER_TRANSFORM;
    }
    add(whole, node, node.getOutputs().values());
    return CompositeBehavior.DO_NOT_ENTER_TRANSFORM;
  }

  /** The one step that does a composite's work better than its expansion, if there is one. */
  private @Nullable Step takeWhole(TransformHierarchy.Node node) {
    PTransform<?, ?> transform = node.getTransform();
    String name = node.getFullName();
    if (transform instanceof Read.Bounded<?> read) {
      return new BoundedReadStep(name, read.getSource());
    }
    if (transform instanceof Read.Unbounded<?> read && read.getClass() == Read.Unbounded.class) {
      return new UnboundedReadStep(name, read.getSource(), null, PubsubLeases::of);
    }
    if (transform instanceof BoundedReadFromUnboundedSource<?> read) {
      return limitedRead(name, read);
    }
    if (transform instanceof Combine.PerKey<?, ?, ?> combine) {
      Combiner combiner = combinerOf(combine, mainInput(node));
      return combiner == null ? null : grouping(name, input(node), combiner);
    }
    boolean byKey =
        transform instanceof Reshuffle || transform instanceof Redistribute.RedistributeByKey;
    if (byKey
        || transform instanceof Reshuffle.ViaRandomKey
        || transform instanceof Redistribute.RedistributeArbitrarily) {
      Step step = new ReshuffleStep(name, input(node), byKey);
      // A write relies on its reshuffles to bring a window's files into one bundle.
      return enclosing(node, WriteFiles.class) != null ? step : step.with(Step.Trait.FUSIBLE);
    }
    return null;
  }

  /**
   * Takes {@code withMaxNumRecords} and {@code withMaxReadTime} whole. Their expansion acknowledges
   * what it reads whatever the runner says, and spends the whole time limit on each of a hundred
   * splits in turn.
   */
  private static Step limitedRead(String name, BoundedReadFromUnboundedSource<?> read) {
    Duration time = (Duration) BeamField.READ_MOST_TIME.read(read);
    return new UnboundedReadStep(
        name,
        (UnboundedSource<?, ?>) BeamField.READ_SOURCE.require(read),
        new UnboundedReadStep.Limit(
            (Long) BeamField.READ_MOST_RECORDS.require(read),
            time == null ? Long.MAX_VALUE : time.getMillis()),
        PubsubLeases::of);
  }

  @SuppressWarnings("unchecked") // Beam checked the element types when the graph was built.
  private static @Nullable Combiner combinerOf(Combine.PerKey<?, ?, ?> combine, PCollection<?> in) {
    if (!(combine.getFn() instanceof Combine.CombineFn<?, ?, ?> plain)
        || !(in.getCoder() instanceof KvCoder<?, ?> coder)) {
      return null;
    }
    Combine.CombineFn<Object, Object, Object> fn =
        (Combine.CombineFn<Object, Object, Object>) plain;
    try {
      Coder<Object> values = (Coder<Object>) coder.getValueCoder();
      return new Combiner(
          new SerializedCode<>(fn),
          fn.getAccumulatorCoder(in.getPipeline().getCoderRegistry(), values));
    } catch (CannotProvideCoderException e) {
      // Accumulators could not be spilled, so the values are grouped first.
      return null;
    }
  }

  @Override
  public void visitPrimitiveTransform(TransformHierarchy.Node node) {
    PTransform<?, ?> transform = node.getTransform();
    if (transform instanceof ParDo.MultiOutput<?, ?> parDo) {
      addParDo(node, parDo);
    } else if (transform instanceof Tap<?> tap) {
      steps.add(tap.toStep(node.getFullName(), input(node)));
    } else if (!node.getOutputs().isEmpty() && !(transform instanceof View.CreatePCollectionView)) {
      add(primitive(node), node, node.getOutputs().values());
    }
  }

  private Step primitive(TransformHierarchy.Node node) {
    PTransform<?, ?> transform = node.getTransform();
    String name = node.getFullName();
    if (transform instanceof Impulse) {
      return new ReplayStep(name, List.of(List.of(Envelope.DEFAULT.around(new byte[0]))));
    }
    if (transform instanceof Replay<?> replay) {
      return new ReplayStep(name, replay.parts());
    }
    if (transform instanceof GroupByKey) {
      return grouping(name, input(node), null);
    }
    if (transform instanceof Window.Assign<?> assign && assign.getWindowFn() != null) {
      return new WindowStep(name, input(node), assign.getWindowFn());
    }
    if (transform instanceof Flatten.PCollections || transform instanceof Window.Assign) {
      List<Edge> inputs = new ArrayList<>();
      node.getInputs().values().forEach(input -> inputs.add(edgeOf(input)));
      return new MapStep(name, inputs, UnaryOperator.identity());
    }
    if (transform instanceof TestStream<?> stream) {
      clock.script();
      return new TestStreamStep(name, stream);
    }
    throw new UnsupportedOperationException(
        String.format(
            "FusedRunner cannot run step \"%s\": %s is not one of Beam's Java primitives. If another"
                + " runner has already run this pipeline and rewritten it, build it again.",
            name, transform == null ? null : transform.getClass().getName()));
  }

  private static Step grouping(String name, Edge input, @Nullable Combiner combiner) {
    return GroupStep.suits(input)
        ? new GroupStep(name, input, combiner)
        : new TriggeredStep(name, input, combiner);
  }

  @SuppressWarnings("unchecked") // Beam checked the element types when the graph was built.
  private void addParDo(TransformHierarchy.Node node, ParDo.MultiOutput<?, ?> parDo) {
    String name = node.getFullName();
    PCollection<?> main = mainInput(node);
    Edge input = edgeOf(main);
    WriteFiles<?, ?, ?> write = enclosing(node, WriteFiles.class);
    UnaryOperator<Object> substitute = write == null ? null : writes;
    if (write != null
        && input.coder().getCoderArguments().stream()
            .anyMatch(FileBasedSink.FileResultCoder.class::isInstance)
        && main.getCoder() instanceof ListCoder
        && EarlierFilesStep.suits(write)) {
      var hints = (FileBasedSink.OutputFileHints) BeamField.SINK_HINTS.require(write.getSink());
      input = addInternal(new EarlierFilesStep(name, input, write, hints), input.coder(), input);
    }
    PlainFunction plain = PlainFunction.in(parDo.getFn());
    if (plain != null) {
      add(
          new FunctionStep(
              name, input, plain.kind(), new SerializedCode<>(plain.function(), substitute)),
          node,
          node.getOutputs().values());
      return;
    }
    Map<PCollectionView<?>, ViewStep> sides = new LinkedHashMap<>();
    for (PCollectionView<?> view : parDo.getSideInputs().values()) {
      sides.put(view, views.computeIfAbsent(view, this::addView));
    }
    Step gate = sides.isEmpty() ? null : new GateStep(name, input, sides.values());
    if (gate != null) {
      input = addInternal(gate, input.coder(), input);
    }
    List<TupleTag<?>> tags = new ArrayList<>();
    tags.add(parDo.getMainOutputTag());
    tags.addAll(parDo.getAdditionalOutputTags().getAll());
    DoFn<Object, Object> fn = (DoFn<Object, Object>) parDo.getFn();
    DoFnSignature signature = DoFnSignatures.signatureForDoFn(fn);
    DoFnSpec spec =
        new DoFnSpec(
            new SerializedCode<>(fn, substitute),
            signature,
            tags,
            parDo.getSideInputs(),
            sides,
            ParDo.getDoFnSchemaInformation(fn, main));
    Step step;
    if (signature.processElement().isSplittable()) {
      CoderRegistry coders = main.getPipeline().getCoderRegistry();
      step =
          new SplittableStep(
              name, input, spec, DoFnInvokers.invokerFor(fn).invokeGetRestrictionCoder(coders));
    } else if (signature.usesState() || signature.usesTimers()) {
      step = new StatefulStep(name, input, spec);
    } else {
      step = new ParDoStep(name, input, spec);
    }
    if (spec.finalizesBundles()) {
      step.with(Step.Trait.FINALIZES);
    }
    for (ViewStep view : sides.values()) {
      view.addReader(Objects.requireNonNull(gate), step, input.windowing().getAllowedLateness());
    }
    List<PCollection<?>> outputs = new ArrayList<>();
    for (TupleTag<?> tag : tags) {
      outputs.add(node.getOutputs().get(tag));
    }
    add(step, node, outputs);
  }

  private ViewStep addView(PCollectionView<?> view) {
    PCollection<?> source = view.getPCollection();
    Edge edge = edgeOf(source);
    String name = source.getName();
    if (!ViewStep.isSingleton(view)) {
      Coder<?> values = edge.coder();
      Step keyed = new MapStep(name, List.of(edge), value -> KV.of(null, value));
      edge = addInternal(keyed, KvCoder.of(VoidCoder.of(), values), edge);
      edge =
          addInternal(
              grouping(name, edge, null),
              KvCoder.of(VoidCoder.of(), IterableCoder.of(values)),
              edge);
    }
    ViewStep step = new ViewStep(name, edge, view);
    steps.add(step);
    return step;
  }

  private Edge addInternal(Step step, Coder<?> coder, Edge windowedLike) {
    steps.add(step.with(Step.Trait.INTERNAL));
    return step.addOutput(coder, windowedLike.windowing());
  }

  private void add(Step step, TransformHierarchy.Node node, Collection<PCollection<?>> outputs) {
    steps.add(keepsDecoded(step, node) ? step.with(Step.Trait.DECODED) : step);
    for (PCollection<?> output : outputs) {
      CoderRules.check(output.getCoder());
      edges.put(output, step.addOutput(output.getCoder(), output.getWindowingStrategy()));
    }
  }

  /** Whether the step only hands on, or gathers, elements that its output's coder has decoded. */
  private static boolean keepsDecoded(Step step, TransformHierarchy.Node node) {
    Coder<?> output = node.getOutputs().values().iterator().next().getCoder();
    if (node.getTransform() instanceof GroupByKey) {
      KvCoder<?, ?> input = (KvCoder<?, ?>) mainInput(node).getCoder();
      return output.equals(
          KvCoder.of(input.getKeyCoder(), IterableCoder.of(input.getValueCoder())));
    }
    if (step instanceof MapStep || step instanceof WindowStep || step instanceof ReshuffleStep) {
      return node.getInputs().values().stream().allMatch(in -> in.getCoder().equals(output));
    }
    return output instanceof KvCoder<?, ?> joined
        && joined.getValueCoder() instanceof CoGbkResult.CoGbkResultCoder
        && enclosing(node, CoGroupByKey.class) != null;
  }

  private Edge input(TransformHierarchy.Node node) {
    return edgeOf(mainInput(node));
  }

  private Edge edgeOf(PCollection<?> collection) {
    Edge edge = edges.get(collection);
    if (edge == null) {
      throw new IllegalStateException("No step of the pipeline produces " + collection.getName());
    }
    return edge;
  }

  private static PCollection<?> mainInput(TransformHierarchy.Node node) {
    Set<TupleTag<?>> sides = node.getTransform().getAdditionalInputs().keySet();
    for (Map.Entry<TupleTag<?>, PCollection<?>> input : node.getInputs().entrySet()) {
      if (!sides.contains(input.getKey())) {
        return input.getValue();
      }
    }
    throw new IllegalStateException("Step \"" + node.getFullName() + "\" has no main input");
  }

  private static <T> @Nullable T enclosing(TransformHierarchy.Node node, Class<T> composite) {
    for (TransformHierarchy.Node outer = node; outer != null; outer = outer.getEnclosingNode()) {
      if (composite.isInstance(outer.getTransform())) {
        return composite.cast(outer.getTransform());
      }
    }
    return null;
  }
}
