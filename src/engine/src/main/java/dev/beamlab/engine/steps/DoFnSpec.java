package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.SerializedCode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.DoFnSchemaInformation;
import org.apache.beam.sdk.transforms.reflect.DoFnSignature;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TupleTag;

/**
 * All that is needed to make instances of one applied DoFn.
 *
 * @param tags the output tags, the main one first, in the order of the step's outputs
 * @param viewsById the side inputs by the names that {@code @SideInput} parameters use
 */
public record DoFnSpec(
    SerializedCode<DoFn<Object, Object>> fn,
    DoFnSignature signature,
    List<TupleTag<?>> tags,
    Map<String, PCollectionView<?>> viewsById,
    Map<PCollectionView<?>, ViewStep> views,
    DoFnSchemaInformation schemas) {
  public boolean finalizesBundles() {
    return Stream.<DoFnSignature.MethodWithExtraParameters>of(
            signature.startBundle(), signature.processElement(), signature.finishBundle())
        .filter(Objects::nonNull)
        .flatMap(method -> method.extraParameters().stream())
        .anyMatch(DoFnSignature.Parameter.BundleFinalizerParameter.class::isInstance);
  }
}
