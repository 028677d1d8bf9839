package dev.beamlab.remote.shipping;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.CodeEffects;
import dev.beamlab.code.HeldCode;
import dev.beamlab.code.Holders;
import dev.beamlab.code.LibraryCall;
import dev.beamlab.code.Piece;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.code.UserCode;
import dev.beamlab.code.VariableUse;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.commons.codec.digest.DigestUtils;
import org.joda.time.DateTimeZone;
import org.objectweb.asm.tree.ClassNode;

/**
 * The user's classes that a slice can run on a worker, each with an initializer that gives it what
 * a look saw: its static fields, and the system properties, zone and locale that the code uses.
 */
public final class ShippedClasses {
  private final Holders holders;
  private final ReachableCode reach;
  private final ShippedValues values;
  private final Map<String, ClassNode> classes = new TreeMap<>();

  private final Set<String> settings = new TreeSet<>();

  /**
   * Throws if a worker could not do with them what the session does.
   *
   * @param ownJvms whether the workers run no other job, so that their defaults can be changed
   */
  public ShippedClasses(
      Holders holders, Slice slice, Collection<Object> optionValues, boolean ownJvms)
      throws IOException {
    this.holders = holders;
    reach = ReachableCode.inNewJvm(holders, HeldCode.in(held(slice, optionValues)).code());
    VariableUse use = new VariableUse(reach);
    use.changed().forEach(ShippedClasses::refuseChange);
    values = new ShippedValues(holders, reach, use);
    gather();
    CodeEffects effects = reach.effects();
    effects.propertyReads().forEach(this::sendProperty);
    for (ClassNode type : classes.values()) {
      Class<?> loaded = holders.load(type.name);
      ClassEdits.pinVersion(type, loaded);
      values
          .addresses()
          .forEach(
              (place, address) -> {
                if (place.variable().getDeclaringClass() == loaded) {
                  ClassEdits.restore(type, place, address);
                }
              });
      if (effects.usesZone().isPresent()) {
        settings.add("the time zone");
        ClassEdits.adopt(
            type,
            "zone",
            TimeZone.getDefault().getID(),
            DateTimeZone.getDefault().getID(),
            ownJvms);
      }
      if (effects.usesLocale().isPresent()) {
        settings.add("the locale");
        String format = Locale.getDefault(Locale.Category.FORMAT).toLanguageTag();
        ClassEdits.adopt(type, "locale", Locale.getDefault().toLanguageTag(), format, ownJvms);
      }
    }
  }

  /** The names of the variables whose values go, in order. An enum's constants are its code. */
  public List<String> variables() {
    return values.addresses().keySet().stream()
        .filter(place -> place.part() == null || !Modifier.isFinal(place.field().getModifiers()))
        .map(ShippedValues.Place::name)
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * The names of the system properties that go, and "the locale" and "the time zone" if they do.
   */
  public List<String> settings() {
    return List.copyOf(settings);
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

  /** The classes and the values, as the entries of a jar. */
  public Map<String, byte[]> entries() {
    Map<String, byte[]> entries = new TreeMap<>(values.entries());
    classes.values().forEach(type -> entries.put(type.name + ".class", ClassEdits.bytes(type)));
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
          Set<Class<?>> types = new LinkedHashSet<>();
          for (Object element : create.getElements()) {
            held.add(element);
            types.add(element == null ? Void.class : element.getClass());
          }
          held.addAll(types);
        } else if (slice.contains(node) && Hierarchy.parts(node).isEmpty()) {
          held.add(transform);
        }
      }
    }
    slice.collections().forEach(collection -> held.add(collection.getCoder()));
    return held;
  }

  /** Takes the classes that are reached, and those that they only name, which the JVM may load. */
  private void gather() {
    Set<String> mentioned = new TreeSet<>();
    Deque<String> pending = new ArrayDeque<>();
    reach.pieces().forEach(piece -> pending.add(piece.className()));
    while (!pending.isEmpty()) {
      String name = pending.remove();
      if (mentioned.add(name) && UserCode.is(name, holders.loader())) {
        reach
            .code(name)
            .ifPresent(
                type -> {
                  if (Holders.isSnippet(name)) {
                    ClassEdits.trim(type, holders.load(name), reach);
                  }
                  classes.put(name, type);
                  pending.addAll(ClassEdits.mentioned(type));
                });
      }
    }
  }

  private static void refuseChange(Field variable, Piece changer) {
    throw new SessionError(
        "Nothing was sent: "
            + changer.describe()
            + " changes the session variable "
            + variable.getName()
            + ", by assignment or in place. Each worker would change only its own copy.",
        "Fix: output the values and combine them, count with Metrics.counter(...), or keep"
            + " scratch values in a field of the DoFn.");
  }

  /** The code reads it under a name of its own, since other jobs may share the worker's JVM. */
  private void sendProperty(LibraryCall read) {
    String name =
        CodeEffects.propertyName(read)
            .orElseThrow(
                () ->
                    new SessionError(
                        "Nothing was sent: the job's code calls "
                            + read.describe()
                            + " without a literal name, so it is not known which system properties its workers need.",
                        "Fix: read the property into a variable, and use that."));

    String value = System.getProperty(name);
    String own = "beamlab." + DigestUtils.sha256Hex(name + (value == null ? "" : "=" + value));
    ClassNode type = Objects.requireNonNull(reach.methods().get(read.from()));
    ClassEdits.renameProperty(type, Objects.requireNonNull(read.from()), read.call(), own, value);
    if (value != null) {
      settings.add(name);
    }
  }
}
