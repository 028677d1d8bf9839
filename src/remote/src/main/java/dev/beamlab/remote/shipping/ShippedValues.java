package dev.beamlab.remote.shipping;

import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.FreshLoader;
import dev.beamlab.code.Holders;
import dev.beamlab.code.RawObjects;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.code.VariableUse;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.Types;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The values that a job's code reads from static fields, as its workers will get them. */
final class ShippedValues {
  /** A static field or, with {@code part}, a field of the enum constant that it holds. */
  record Place(Field variable, @Nullable Field part) {
    Field field() {
      return Objects.requireNonNullElse(part, variable);
    }

    @Nullable Object value() {
      Object whole = Holders.valueOf(variable);
      return part == null ? whole : RawObjects.get(part, whole);
    }

    String name() {
      return Holders.describe(variable) + (part == null ? "" : "." + part.getName());
    }

    /** The same place in another copy of its class. */
    Place in(FreshLoader loader) throws ReflectiveOperationException {
      return new Place(loader.copyOf(variable), part == null ? null : loader.copyOf(part));
    }
  }

  /** Where a worker finds a value: the name of a jar's entry, and its position there. */
  record Address(String entry, int index) {}

  /** Values that share objects, and so go in one stream. */
  private record Group(Map<Place, @Nullable Object> values, Set<Object> objects) {}

  private final ReachableCode reach;
  private final VariableUse use;
  private final FreshLoader fresh;
  private final Map<Place, Address> addresses = new LinkedHashMap<>();
  private final Map<String, byte[]> entries = new LinkedHashMap<>();

  /** Throws if a worker would not have one of them as the session does. */
  ShippedValues(Holders holders, ReachableCode reach, VariableUse use) throws IOException {
    this.reach = reach;
    this.use = use;
    fresh = new FreshLoader(holders, List.of());
    UnreadFields unread = new UnreadFields(use);
    List<Group> groups = group(unread::without);
    if (groups.stream().anyMatch(each -> !Collections.disjoint(each.objects, unread.originals()))) {
      // The job gets at one of them whole by another way, and both ways must lead to one object.
      groups = group((field, value) -> value);
    }
    for (Group group : groups) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      ValueStream.write(new ArrayList<>(group.values.values()), reach.fieldsRead(), bytes);
      String entry = "beamlab/" + entries.size() + "-" + DigestUtils.sha256Hex(bytes.toByteArray());
      entries.put(entry, bytes.toByteArray());
      int index = 0;
      for (Place place : group.values.keySet()) {
        addresses.put(place, new Address(entry, index++));
      }
    }
  }

  Map<Place, Address> addresses() {
    return addresses;
  }

  Map<String, byte[]> entries() {
    return entries;
  }

  private List<Group> group(BiFunction<Field, @Nullable Object, @Nullable Object> trim) {
    List<Group> groups = new ArrayList<>();
    for (Place place : places()) {
      Object value = place.part == null ? trim.apply(place.variable, place.value()) : place.value();
      Group group;
      try {
        Set<Object> objects =
            ValueStream.write(
                Collections.singletonList(value),
                reach.fieldsRead(),
                OutputStream.nullOutputStream());
        group = new Group(new LinkedHashMap<>(Collections.singletonMap(place, value)), objects);
      } catch (IOException e) {
        requireMadeOnWorkers(place, e);
        continue;
      }
      for (var others = groups.iterator(); others.hasNext(); ) {
        Group other = others.next();
        if (!Collections.disjoint(other.objects, group.objects)) {
          group.values.putAll(other.values);
          group.objects.addAll(other.objects);
          others.remove();
        }
      }
      groups.add(group);
    }
    return groups;
  }

  private List<Place> places() {
    List<Place> places = new ArrayList<>();
    for (Field variable : reach.variables()) {
      Object value = Holders.valueOf(variable);
      if (value != null && variable.isEnumConstant()) {
        RawObjects.of(value.getClass()).orElseThrow().stream()
            .filter(reach.fieldsRead()::contains)
            .forEach(part -> places.add(new Place(variable, part)));
      } else if (Holders.isVariable(variable) || !(value instanceof Logger)) {
        places.add(new Place(variable, null));
      }
    }
    return places;
  }

  /**
   * What cannot be sent will do if the job's own code sets it, or an initializer makes the same.
   */
  private void requireMadeOnWorkers(Place place, IOException failure) {
    boolean inClass = !Holders.isVariable(place.variable);
    if (inClass && (use.assigns(place.variable) || isAsInitialized(place))) {
      return;
    }
    String culprit = String.valueOf(ExceptionUtils.getRootCause(failure).getMessage());
    String what = "a " + Types.shorten(culprit);
    String fix = "Fix: create it on the worker, in a @Setup method, or make it Serializable.";
    if (place.value() instanceof PipelineOptions) {
      what = "PipelineOptions";
      fix =
          "Fix: copy the option into a variable of its own, or take PipelineOptions as a parameter of the @ProcessElement method.";
    } else if (culprit.contains("$$Lambda")) {
      what = "a plain lambda";
      fix = "Fix: declare it as a SerializableFunction, or as a method.";
    } else if (inClass) {
      fix =
          "Nor would a worker make the same from its declaration. Fix: "
              + (Modifier.isFinal(place.field().getModifiers()) ? "fill it" : "set it")
              + " there, or make it Serializable.";
    }
    throw new SessionError(
        "Nothing was sent: the job's code reads the variable "
            + place.name()
            + ", which holds "
            + what
            + " and so cannot be serialized.",
        fix);
  }

  private boolean isAsInitialized(Place place) {
    try {
      return Fingerprint.of(place.value()).isLike(Fingerprint.of(place.in(fresh).value()));
    } catch (ReflectiveOperationException | LinkageError failsAfresh) {
      return false;
    }
  }
}
