package dev.beamlab.session.rebuild;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.TupleTag;

/** Makes the input of a step again, from other collections. */
final class Inputs {
  private Inputs() {}

  /** Empty for a kind of input that is not known, and for collections of different pipelines. */
  @SuppressWarnings("unchecked") // Each collection has the coder of the one that it stands for.
  static Optional<PInput> with(PInput old, Map<PCollection<?>, PCollection<?>> now) {
    Set<Pipeline> pipelines =
        now.values().stream().map(PCollection::getPipeline).collect(Collectors.toSet());
    Function<Object, PCollection<Object>> current =
        each -> (PCollection<Object>) Objects.requireNonNull(now.get(each));
    if (pipelines.size() != 1) {
      return Optional.empty();
    } else if (old instanceof PCollection) {
      return Optional.of(current.apply(old));
    } else if (old instanceof PCollectionList<?> list) {
      return Optional.of(PCollectionList.of(list.getAll().stream().map(current).toList()));
    } else if (old instanceof PCollectionTuple tuple) {
      PCollectionTuple made = PCollectionTuple.empty(pipelines.iterator().next());
      for (var each : tuple.getAll().entrySet()) {
        made = made.and((TupleTag<Object>) each.getKey(), current.apply(each.getValue()));
      }
      return Optional.of(made);
    } else if (old instanceof KeyedPCollectionTuple<?> keyed) {
      KeyedPCollectionTuple<Object> made = KeyedPCollectionTuple.empty(pipelines.iterator().next());
      for (var each : keyed.getKeyedCollections()) {
        PCollection<?> collection = current.apply(each.getCollection());
        made =
            made.and(
                (TupleTag<Object>) each.getTupleTag(),
                (PCollection<KV<Object, Object>>) collection);
      }
      return Optional.of(made);
    }
    return Optional.empty();
  }
}
