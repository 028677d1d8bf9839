package dev.beamlab.code.program;

import dev.beamlab.code.Holders;
import dev.beamlab.code.Piece;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.code.UserCode;
import dev.beamlab.code.VariableUse;
import dev.beamlab.code.journal.AppliedStep;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Journal;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.schemas.SchemaRegistry;
import org.apache.beam.sdk.values.PValue;
import org.apache.commons.lang3.ClassUtils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What one run of a statement used and may have changed, told from its bytes. The journal sees no
 * change where a variable is given the value that it has, but the statement counts all the same.
 *
 * @param changes those that it may have changed in place
 * @param code the digests of the user's methods that it ran
 * @param classes the holders of the classes that it names, whose constants are compiled into it
 * @param leaves the positions of its steps that none of its others reads
 * @param statics what it does with system properties and the static fields of the user's classes
 */
record Footprint(
    Set<String> reads,
    Set<String> assigns,
    Set<String> changes,
    Map<Piece, String> code,
    Set<String> classes,
    Set<Integer> leaves,
    Statics statics) {
  enum Statics {
    NOTHING,
    READS,
    SETS
  }

  static final Footprint NONE =
      new Footprint(Set.of(), Set.of(), Set.of(), Map.of(), Set.of(), Set.of(), Statics.NOTHING);

  /** Of an entry that has just ended. */
  static Footprint of(Entry entry, Journal journal, Holders holders) {
    ReachableCode reach = journal.codeOf(entry);
    Footprint found =
        new Footprint(
            new LinkedHashSet<>(),
            new LinkedHashSet<>(),
            new LinkedHashSet<>(),
            new HashMap<>(),
            new HashSet<>(),
            leaves(entry),
            statics(reach, entry));
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    reach.variables().stream()
        .filter(Holders::isVariable)
        .forEach(field -> values.put(field.getName(), Holders.valueOf(field)));
    found.reads.addAll(values.keySet());
    entry.queries().values().forEach(found.reads::addAll);
    reach.methods().forEach((method, type) -> found.scan(method, type, entry, holders, values));
    if (!values.values().stream().allMatch(Footprint::isUnchanging)) {
      VariableUse use = new VariableUse(reach);
      use.changed().keySet().forEach(field -> found.changes.add(field.getName()));
      found.changes.removeAll(found.assigns);
    }
    holders.namedBy(entry.holderName()).stream()
        .filter(holder -> Holders.declaresClass(holders.load(holder)))
        .forEach(found.classes::add);
    return found;
  }

  /** A static field of one of the user's classes that some code assigns to. */
  static Optional<String> staticSetBy(ReachableCode code) {
    return code.methods().keySet().stream()
        .filter(method -> !method.name.equals("<clinit>"))
        .flatMap(method -> Stream.of(method.instructions.toArray()))
        .filter(at -> at.getOpcode() == Opcodes.PUTSTATIC)
        .map(FieldInsnNode.class::cast)
        .filter(field -> !Holders.isHolder(field.owner))
        .map(field -> Holders.userNames(field.owner) + "." + field.name)
        .findFirst();
  }

  /** Whether running it today would run other code. */
  boolean isEdited(Holders holders) {
    return classes.stream().anyMatch(holders::isSuperseded)
        || code.entrySet().stream()
            .anyMatch(
                piece ->
                    holders.isSuperseded(piece.getKey().className())
                        || !piece.getKey().digest(holders).equals(piece.getValue()));
  }

  private void scan(
      MethodNode method,
      ClassNode type,
      Entry entry,
      Holders holders,
      Map<String, @Nullable Object> values) {
    Piece piece = new Piece(type.name, method.name);
    boolean own = piece.className().startsWith(entry.holderName()) && !piece.isNamed();
    if (!own && Holders.isSnippet(type.name)) {
      code.computeIfAbsent(piece, each -> each.digest(holders));
    }
    boolean sure = method.name.equals(Holders.SNIPPET_METHOD);
    for (AbstractInsnNode at : method.instructions) {
      sure &= !(at instanceof JumpInsnNode);
      if (at instanceof FieldInsnNode field
          && at.getOpcode() == Opcodes.PUTSTATIC
          && Holders.isHolder(field.owner)) {
        assigns.add(field.name);
        if (!sure) {
          // It may leave the variable as it was.
          reads.add(field.name);
        }
      } else if (at instanceof MethodInsnNode call
          && (call.name.startsWith("set") || call.name.startsWith("register"))) {
        UserCode.find(call.owner, holders.loader())
            .ifPresent(owner -> configures(owner, entry, values));
      }
    }
  }

  /** A fingerprint does not look into Beam's own objects. */
  private void configures(Class<?> owner, Entry entry, Map<String, @Nullable Object> values) {
    boolean options = PipelineOptions.class.isAssignableFrom(owner);
    boolean pipelines = options || owner == CoderRegistry.class || owner == SchemaRegistry.class;
    // With steps of its own, a statement is taken to configure those.
    boolean collections = PValue.class.isAssignableFrom(owner) && entry.steps().isEmpty();
    values.forEach(
        (name, value) -> {
          if (((pipelines || collections) && owner.isInstance(value))
              || (pipelines && value instanceof Pipeline)) {
            changes.add(name);
          }
        });
  }

  /** One that reaches a static object, and has no other result, is taken to change it. */
  private static Statics statics(ReachableCode reach, Entry entry) {
    boolean reads =
        reach.variables().stream()
            .filter(field -> !Holders.isVariable(field) && !field.isEnumConstant())
            .anyMatch(
                field ->
                    !Modifier.isFinal(field.getModifiers())
                        || !isUnchanging(Holders.valueOf(field)));
    if (staticSetBy(reach).isPresent()
        || reach.effects().setsProperty()
        || (reads && entry.steps().isEmpty() && entry.writes().isEmpty())) {
      return Statics.SETS;
    }
    return reads || !reach.effects().propertyReads().isEmpty() ? Statics.READS : Statics.NOTHING;
  }

  private static boolean isUnchanging(@Nullable Object value) {
    return value == null
        || value instanceof String
        || ClassUtils.isPrimitiveWrapper(value.getClass())
        || Setting.isPart(value);
  }

  private static Set<Integer> leaves(Entry entry) {
    List<Optional<AppliedStep>> steps = entry.steps().stream().map(Entry.Applied::current).toList();
    Set<AppliedStep> read = new HashSet<>();
    steps.forEach(step -> step.ifPresent(each -> read.addAll(each.parents())));
    return IntStream.range(0, steps.size())
        .filter(i -> steps.get(i).filter(read::contains).isEmpty())
        .boxed()
        .collect(Collectors.toSet());
  }
}
