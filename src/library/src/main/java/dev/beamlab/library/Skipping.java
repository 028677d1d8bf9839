package dev.beamlab.library;

import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.runners.AppliedPTransform;
import org.apache.beam.sdk.runners.PTransformOverride;
import org.apache.beam.sdk.runners.PTransformOverrideFactory;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.util.construction.ReplacementOutputs;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.TupleTag;

/** Replaces a step with one that reads nothing and gives empty collections. */
final class Skipping
    implements PTransformOverrideFactory<PInput, POutput, PTransform<PInput, POutput>> {
  private Skipping() {}

  static PTransformOverride of(String step) {
    return PTransformOverride.of(
        applied ->
            applied.getFullName().equals(step) && !(applied.getTransform() instanceof Nothing),
        new Skipping());
  }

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
