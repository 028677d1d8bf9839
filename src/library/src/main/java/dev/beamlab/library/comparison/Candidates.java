package dev.beamlab.library.comparison;

import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.library.records.RecordCoderProvider;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.extensions.avro.coders.AvroCoder;
import org.apache.beam.sdk.transforms.Create;

/** Chooses the coders worth trying on values of one class. */
final class Candidates {
  private Candidates() {}

  static List<Trial> tryAll(List<Object> values) {
    Class<?> type = values.get(0).getClass();
    List<Coder<?>> coders = new ArrayList<>();
    List<Trial> trials = new ArrayList<>();
    try {
      Pipeline pipeline = Pipeline.create();
      pipeline.getCoderRegistry().registerCoderProvider(new RecordCoderProvider());
      coders.add(pipeline.apply(Create.of(values)).getCoder());
    } catch (RuntimeException e) {
      trials.add(Trial.noneInferred(values));
    }
    if (suitsAvro(type) && OptionalJar.AVRO.isPresent()) {
      try {
        coders.add(Avro.coderFor(type));
      } catch (RuntimeException e) {
        trials.add(Trial.failed(values, "AvroCoder", e));
      }
    }
    if (Serializable.class.isAssignableFrom(type)) {
      coders.add(SerializableCoder.of(type.asSubclass(Serializable.class)));
    }
    List<Class<?>> tried = new ArrayList<>();
    for (Coder<?> coder : coders) {
      if (!tried.contains(coder.getClass())) {
        tried.add(coder.getClass());
        trials.add(Trial.run(coder, values));
      }
    }
    return trials;
  }

  /** Avro fills in an empty object, so it needs a user's class that can be made empty. */
  private static boolean suitsAvro(Class<?> type) {
    boolean hasEmptyConstructor =
        List.of(type.getDeclaredConstructors()).stream().anyMatch(c -> c.getParameterCount() == 0);
    boolean isProtobuf =
        type.getSuperclass() != null
            && type.getSuperclass().getName().startsWith("com.google.protobuf.");
    return hasEmptyConstructor && !type.getModule().isNamed() && !type.isRecord() && !isProtobuf;
  }

  /** Apart, so that it is loaded only where the optional Avro extension is. */
  private static final class Avro {
    static Coder<?> coderFor(Class<?> type) {
      return AvroCoder.of(type);
    }
  }
}
