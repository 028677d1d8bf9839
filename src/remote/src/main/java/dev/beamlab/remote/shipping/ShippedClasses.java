package dev.beamlab.remote.shipping;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.Contents;
import dev.beamlab.code.Holders;
import dev.beamlab.code.Piece;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Types;
import java.io.NotSerializableException;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.commons.lang3.SerializationException;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;
import org.slf4j.Logger;

/** The session classes that a slice can run on a worker, and the variables that those read. */
public final class ShippedClasses {
  private final Holders holders;
  private final ReachableCode reach;
  private final Map<Field, Optional<byte[]>> values = new LinkedHashMap<>();
  private final Map<String, ClassNode> classes = new TreeMap<>();
  private final Set<String> mentioned = new TreeSet<>();

  /** Throws if a worker could not do with them what the session does. */
  public ShippedClasses(Holders holders, Slice slice, Collection<Object> optionValues) {
    this.holders = holders;
    reach =
        new ReachableCode(holders, this::onWorkers, Contents.classes(held(slice, optionValues)));
    // A class may bring in others by its signatures alone, and a variable by its value.
    int known;
    do {
      known = reach.pieces().size();
      trim();
      refuseAssignments();
      List.copyOf(reach.variables()).forEach(this::capture);
      mentioned.stream()
          .filter(Holders::isSession)
          .forEach(name -> reach.follow(List.of(Piece.presenceOf(name))));
    } while (reach.pieces().size() > known);
  }

  /** The names of the variables whose values go, in order. */
  public List<String> variables() {
    return captured().map(ShippedClasses::name).distinct().sorted().toList();
  }

  /** The classes and methods that go, by the names that the user gave them. */
  public List<String> declarations() {
    return reach.pieces().stream()
        .filter(Piece::isNamed)
        .map(piece -> piece.describe().replaceFirst("\\w+ ", ""))
        .distinct()
        .sorted()
        .toList();
  }

  /** Every class that the code names, the session's or not. */
  Set<String> mentioned() {
    return mentioned;
  }

  /** The classes and the snapshot, as the entries of a jar. Call it once. */
  Map<String, byte[]> entries() {
    Map<String, byte[]> entries = new TreeMap<>();
    classes.forEach(
        (name, type) -> {
          Class<?> loaded = holders.load(name);
          pinVersion(type, loaded);
          ClassEdits.restore(
              type, captured().filter(f -> f.getDeclaringClass() == loaded).toList());
          entries.put(type.name + ".class", ClassEdits.bytes(type));
        });
    values.forEach(
        (field, value) ->
            value.ifPresent(
                bytes ->
                    entries.put(
                        WorkerState.entry(field.getDeclaringClass(), field.getName()), bytes)));
    return entries;
  }

  /** All that a runner will serialize or encode. */
  private static List<Object> held(Slice slice, Collection<Object> optionValues) {
    List<Object> held = new ArrayList<>(optionValues);
    for (Step step : slice.steps()) {
      for (Node node : Hierarchy.flatten(step.node())) {
        PTransform<?, ?> transform = Objects.requireNonNull(node.getTransform());
        if (slice.contains(node) && transform instanceof Create.Values<?> create) {
          // They are bytes by now, and may be of classes that their coder does not name.
          create.getElements().forEach(held::add);
        } else if (slice.contains(node) && Hierarchy.parts(node).isEmpty()) {
          held.add(transform);
        }
      }
    }
    slice.collections().forEach(collection -> held.add(collection.getCoder()));
    return held;
  }

  /** Only the session runs a snippet, or expands a composite that goes along round a DoFn. */
  private Optional<ClassNode> onWorkers(String className) {
    Optional<ClassNode> code = holders.wholeCode(className);
    if (code.isPresent()) {
      boolean composite = PTransform.class.isAssignableFrom(holders.load(className));
      code.get().methods.stream()
          .filter(m -> m.name.startsWith("do_it") || (composite && m.name.equals("expand")))
          .forEach(ClassEdits::empty);
    }
    return code;
  }

  private void trim() {
    Set<Piece> pieces = reach.pieces();
    Set<Piece> fields = new HashSet<>();
    reach
        .variables()
        .forEach(f -> fields.add(new Piece(f.getDeclaringClass().getName(), f.getName())));
    for (String name : pieces.stream().map(Piece::className).distinct().toList()) {
      ClassNode type = onWorkers(name).orElseThrow();
      if (Holders.isHolder(name)) {
        ClassEdits.keepOnly(
            type,
            method ->
                pieces.contains(new Piece(name, method)) || pieces.contains(new Piece(name, null)),
            field -> fields.contains(new Piece(name, field)));
      }
      classes.put(name, type);
      mentioned.addAll(ClassEdits.mentioned(type));
    }
  }

  private void refuseAssignments() {
    for (ClassNode type : classes.values()) {
      for (MethodNode method : type.methods) {
        for (FieldInsnNode field : Assignments.in(type, method)) {
          if (Holders.isSession(field.owner) && Holders.isHolder(field.owner)) {
            throw new SessionError(
                "Nothing was sent: "
                    + new Piece(type.name, Holders.isHolder(type.name) ? method.name : null)
                        .describe()
                    + " changes the session variable "
                    + field.name
                    + ", by assignment or in place. Each worker would change only its own copy.",
                "Fix: output the values and combine them, count with Metrics.counter(...), or keep"
                    + " scratch values in a field of the DoFn.");
          }
        }
      }
    }
  }

  private void capture(Field variable) {
    if (values.containsKey(variable)) {
      return;
    }
    Object value = Holders.valueOf(variable);
    boolean inClass = !Holders.isHolder(variable.getDeclaringClass().getName());
    values.put(variable, Optional.empty());
    if (variable.isEnumConstant() || (inClass && value instanceof Logger)) {
      return;
    }
    try {
      values.put(variable, Optional.of(SerializationUtils.serialize(serializable(value))));
      reach.follow(Contents.classes(value));
    } catch (SerializationException e) {
      // The worker's own initializer, or its own code, sets such a field, as in any Beam job.
      if (!inClass || !(Modifier.isFinal(variable.getModifiers()) || isSetByJob(variable))) {
        throw unserializable(variable, Objects.requireNonNull(value), e, inClass);
      }
    }
  }

  private static @Nullable Serializable serializable(@Nullable Object value) {
    if (value == null || value instanceof Serializable) {
      return (Serializable) value;
    }
    throw new SerializationException(new NotSerializableException(value.getClass().getName()));
  }

  private boolean isSetByJob(Field variable) {
    String owner = variable.getDeclaringClass().getName().replace('.', '/');
    return classes.values().stream()
        .flatMap(
            type ->
                type.methods.stream()
                    .filter(method -> !method.name.equals("<clinit>"))
                    .flatMap(method -> Assignments.in(type, method).stream()))
        .anyMatch(field -> field.owner.equals(owner) && field.name.equals(variable.getName()));
  }

  private static SessionError unserializable(
      Field variable, Object value, SerializationException failure, boolean inClass) {
    String culprit = String.valueOf(ExceptionUtils.getRootCause(failure).getMessage());
    String what = "a " + Types.shorten(culprit);
    String fix = "Fix: create it on the worker, in a @Setup method, or make it Serializable.";
    if (value instanceof PipelineOptions) {
      what = "PipelineOptions";
      fix =
          "Fix: copy the option into a variable of its own, or take PipelineOptions as a parameter of the @ProcessElement method.";
    } else if (culprit.contains("$$Lambda")) {
      what = "a plain lambda";
      fix = "Fix: declare it as a SerializableFunction, or as a method.";
    } else if (inClass) {
      fix = "Fix: make the field final, so that each worker creates its own.";
    }
    return new SessionError(
        "Nothing was sent: the job's code reads the variable "
            + name(variable)
            + ", which holds "
            + what
            + " and so cannot be serialized.",
        fix);
  }

  /** Adding an initializer would change the version that serialization works out for a class. */
  private static void pinVersion(ClassNode type, Class<?> loaded) {
    ObjectStreamClass form = ObjectStreamClass.lookup(loaded);
    if (form != null
        && !loaded.isEnum()
        && !loaded.isRecord()
        && type.fields.stream().noneMatch(field -> field.name.equals("serialVersionUID"))) {
      int access =
          Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC;
      type.fields.add(
          new FieldNode(access, "serialVersionUID", "J", null, form.getSerialVersionUID()));
    }
  }

  private Stream<Field> captured() {
    return values.entrySet().stream().filter(e -> e.getValue().isPresent()).map(Map.Entry::getKey);
  }

  private static String name(Field variable) {
    String owner = Holders.userNames(variable.getDeclaringClass().getName());
    return (owner.isEmpty() ? "" : owner + ".") + variable.getName();
  }
}
