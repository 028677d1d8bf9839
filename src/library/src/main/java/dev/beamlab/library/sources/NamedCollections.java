package dev.beamlab.library.sources;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.TupleTag;

/** Collections of one type, each with a name, in a stable order. */
public final class NamedCollections<T> implements POutput {
  private final Pipeline pipeline;
  private final Map<String, PCollection<T>> collections;

  NamedCollections(Pipeline pipeline, Map<String, PCollection<T>> collections) {
    this.pipeline = pipeline;
    this.collections = Collections.unmodifiableMap(collections);
  }

  public PCollection<T> get(String name) {
    PCollection<T> collection = collections.get(name);
    if (collection == null) {
      throw new IllegalArgumentException(
          "There is no collection named \"" + name + "\". The names are " + names() + ".");
    }
    return collection;
  }

  public List<String> names() {
    return List.copyOf(collections.keySet());
  }

  public Map<String, PCollection<T>> asMap() {
    return collections;
  }

  public void forEach(BiConsumer<String, PCollection<T>> action) {
    collections.forEach(action);
  }

  /** All the elements in one collection, by a step named after the one that made them. */
  public PCollection<T> merged() {
    String firstName = names().get(0);
    PCollection<T> first = get(firstName);
    for (String name : names()) {
      PCollection<T> other = get(name);
      boolean typed = first.hasSchema() && other.hasSchema();
      if (typed && !first.getSchema().getFields().equals(other.getSchema().getFields())) {
        throw new IllegalArgumentException(
            String.format(
                "%s and %s differ in their columns or types, so they cannot be merged. Read"
                    + " them into one record type, or with one pattern.",
                firstName, name));
      }
    }
    return PCollectionList.of(collections.values())
        .apply("Merge(" + first.getName().split("/", 2)[0] + ")", Flatten.pCollections());
  }

  @Override
  public Pipeline getPipeline() {
    return pipeline;
  }

  @Override
  public Map<TupleTag<?>, PValue> expand() {
    Map<TupleTag<?>, PValue> outputs = new LinkedHashMap<>();
    forEach((name, collection) -> outputs.put(new TupleTag<T>(name), collection));
    return outputs;
  }

  @Override
  public void finishSpecifyingOutput(String step, PInput input, PTransform<?, ?> transform) {}

  @Override
  public String toString() {
    return "NamedCollections" + names();
  }
}
