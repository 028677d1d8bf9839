package dev.beamlab.session.errors;

import dev.beamlab.code.Holders;
import dev.beamlab.code.UserCode;
import dev.beamlab.library.Coders;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Types;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TypeDescriptor;

/** Explains Beam's complaints about coders, each with a fix that can be pasted. */
record CoderAdvice(Holders holders) {
  private static final String OR_SERIALIZABLE = "\nOr make it implement Serializable";

  Explanation missing(PCollection<?> collection) {
    String step = Step.Producer.of(collection).map(made -> made.step().toString()).orElse("it");
    Optional<String> variable = holders.nameOf(collection).or(() -> inTuple(collection));
    String subject =
        variable.map(name -> name + ", from step ").orElse("the output of step ") + step;
    String receiver = variable.orElse("apply(" + step + ", ...)");
    TypeDescriptor<?> known = collection.getTypeDescriptor();
    TypeDescriptor<?> type = declaredType(collection).orElse(known);
    String problem = "Unable to infer a coder for " + subject;
    if (type != null && type.getRawType() == Row.class) {
      return Explanation.of(
          problem + ": a Row does not carry its schema in its type.",
          "Fix, with the Schema that you built the rows from:\n  "
              + receiver
              + ".setRowSchema(schema)");
    }
    Optional<Explanation> ofRecord = type == null ? Optional.empty() : ofRecord(problem, type);
    if (ofRecord.isPresent()) {
      return ofRecord.get();
    }
    Optional<String> coder = type == null ? Optional.empty() : coderSource(collection, type);
    if (type == null || coder.isPresent() || type.hasUnresolvedParameters()) {
      return Explanation.of(
          problem
              + ": Java erased the element type, as it does for a lambda, a generic class and a"
              + " TupleTag made without {}.",
          coder.isPresent()
              ? "Fix:\n  %s.setCoder(%s)".formatted(receiver, coder.get())
              : "Fix, with the coder for your type:\n  "
                  + receiver
                  + ".setCoder(StringUtf8Coder.of())");
    }
    String orCoder = ", or call " + receiver + ".setCoder(...).";
    return Explanation.of(
        problem + ": Beam cannot turn a " + name(type) + " into bytes.",
        asRecord(type)
            .map(fix -> fix + OR_SERIALIZABLE + orCoder)
            .orElse("Fix: use a record of simpler values" + orCoder));
  }

  Explanation missingInCreate(String step, Create.Values<?> create) {
    Optional<TypeDescriptor<?>> type =
        Optional.<Object>ofNullable(create.getElements().iterator().next())
            .map(first -> TypeDescriptor.of(first.getClass()));
    Optional<Explanation> ofRecord =
        type.flatMap(t -> ofRecord("Step " + step + " has no coder", t));
    if (ofRecord.isPresent()) {
      return ofRecord.get();
    }
    return Explanation.of(
        "Unable to infer a coder for the values of step %s, the first being a %s."
            .formatted(step, type.map(CoderAdvice::name).orElse("null")),
        type.flatMap(CoderAdvice::asRecord)
            .map(fix -> fix + OR_SERIALIZABLE + ", or add .withCoder(...) to Create.")
            .orElse(
                "Fix: give values of one type, or name their coder. For strings with nulls:\n"
                    + "  Create.of(...).withCoder(NullableCoder.of(StringUtf8Coder.of()))"));
  }

  Explanation nondeterministicKey(
      String step, Optional<Coder<?>> input, Coder.NonDeterministicException failure) {
    Optional<Coder<?>> key =
        input.map(coder -> coder instanceof KvCoder<?, ?> pair ? pair.getKeyCoder() : coder);
    Throwable deepest = failure;
    while (deepest.getCause() instanceof Coder.NonDeterministicException deeper) {
      deepest = deeper;
    }
    String reasons = String.join(" ", ((Coder.NonDeterministicException) deepest).getReasons());
    return Explanation.of(
        "Step "
            + step
            + " groups by a key"
            + key.map(coder -> " of type " + Types.of(coder)).orElse("")
            + " whose coder is not deterministic, so equal keys could land in different groups.\n  "
            + Types.shorten(reasons),
        key.flatMap(coder -> asRecord(coder.getEncodedTypeDescriptor()))
            .orElse(
                "Fix: group by a String, a whole number or a record of those. As text:\n"
                    + "  "
                    + textKey(input)));
  }

  /** Why a record has no coder; the library's message names the field and the fix. */
  private static Optional<Explanation> ofRecord(String problem, TypeDescriptor<?> type) {
    try {
      if (type.getRawType().isRecord() && !type.hasUnresolvedParameters()) {
        Coders.of(type);
      }
      return Optional.empty();
    } catch (IllegalArgumentException why) {
      return Optional.of(Explanation.of(problem + ".", Causes.message(why)));
    }
  }

  private static String textKey(Optional<Coder<?>> input) {
    return input.orElse(null) instanceof KvCoder<?, ?> pair
        ? ".apply(MapElements.into(new TypeDescriptor<KV<String, "
            + Types.of(pair.getValueCoder())
            + ">>() {}).via(kv -> KV.of(String.valueOf(kv.getKey()), kv.getValue())))"
        : ".apply(ToString.elements())";
  }

  /** "outputs.get(tag)", if variables hold both. */
  private Optional<String> inTuple(PCollection<?> collection) {
    for (Field variable : holders.variables()) {
      if (Holders.valueOf(variable) instanceof PCollectionTuple tuple
          && tuple.getAll().containsValue(collection)) {
        return tagOf(collection)
            .flatMap(holders::nameOf)
            .map(tag -> variable.getName() + ".get(" + tag + ")");
      }
    }
    return Optional.empty();
  }

  private static Optional<TupleTag<?>> tagOf(PCollection<?> collection) {
    return Step.Producer.of(collection).stream()
        .flatMap(made -> made.node().getOutputs().entrySet().stream())
        .filter(output -> output.getValue().equals(collection))
        .<TupleTag<?>>map(Map.Entry::getKey)
        .findAny();
  }

  /** The type that the compiler saw for the collection or its tag, which Beam could not. */
  private Optional<TypeDescriptor<?>> declaredType(PCollection<?> collection) {
    Object tag = tagOf(collection).map(Object.class::cast).orElse(collection);
    return holders.variables().stream()
        .filter(
            variable -> Holders.valueOf(variable) == collection || Holders.valueOf(variable) == tag)
        .map(Field::getGenericType)
        .filter(ParameterizedType.class::isInstance)
        .<TypeDescriptor<?>>map(
            type -> TypeDescriptor.of(((ParameterizedType) type).getActualTypeArguments()[0]))
        .findAny();
  }

  private static Optional<String> coderSource(PCollection<?> collection, TypeDescriptor<?> type) {
    try {
      return Optional.of(source(collection.getPipeline().getCoderRegistry().getCoder(type)));
    } catch (CannotProvideCoderException | IllegalArgumentException none) {
      return Optional.empty();
    }
  }

  private static String source(Coder<?> coder) {
    TypeDescriptor<?> type = coder.getEncodedTypeDescriptor();
    if (coder instanceof SerializableCoder || coder instanceof SchemaCoder) {
      return (coder instanceof SchemaCoder ? "Coders" : "SerializableCoder")
          + (type.getType() instanceof Class
              ? ".of(" + name(type) + ".class)"
              : ".of(new TypeDescriptor<" + name(type) + ">() {})");
    }
    return coder.getCoderArguments().stream()
        .map(CoderAdvice::source)
        .collect(Collectors.joining(", ", coder.getClass().getSimpleName() + ".of(", ")"));
  }

  /** The session class in {@code type}, declared again as a record. */
  private static Optional<String> asRecord(TypeDescriptor<?> type) {
    if (type.getType() instanceof ParameterizedType generic) {
      return Arrays.stream(generic.getActualTypeArguments())
          .flatMap(argument -> asRecord(TypeDescriptor.of(argument)).stream())
          .findFirst();
    }
    Class<?> raw = type.getRawType();
    if (!UserCode.is(raw) || raw.isRecord() || raw.isInterface()) {
      return Optional.empty();
    }
    List<String> fields =
        Arrays.stream(raw.getDeclaredFields())
            .filter(field -> !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
            .map(f -> Types.shorten(f.getGenericType().getTypeName()) + " " + f.getName())
            .toList();
    return Optional.of(
        "Fix: declare it as a record, then apply the step again:\n  record %s(%s) {}"
            .formatted(raw.getSimpleName(), String.join(", ", fields)));
  }

  private static String name(TypeDescriptor<?> type) {
    return Types.shorten(type.getType().getTypeName());
  }
}
