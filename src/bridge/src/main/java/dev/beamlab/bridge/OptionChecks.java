package dev.beamlab.bridge;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.options.PipelineOptionsRegistrar;
import org.apache.beam.sdk.util.common.ReflectHelpers;
import org.jspecify.annotations.Nullable;

/** Shortens Beam's checks of option interfaces, which are most of the wait for a first pipeline. */
final class OptionChecks {
  private static final PrivateNames FACTORY =
      new PrivateNames("org.apache.beam.sdk.options.PipelineOptionsFactory");
  private static final Member<Set<Class<?>>> REGISTERED =
      FACTORY.declare("$Cache", "Set registeredOptions");
  private static final Member<Object> PROPERTIES =
      FACTORY.declare("", "List getPropertyDescriptors(Set)");

  private static final ClassValue<Map<Method, String>> SPELLINGS =
      new ClassValue<>() {
        @Override
        protected Map<Method, String> computeValue(Class<?> owner) {
          return new ConcurrentHashMap<>();
        }
      };

  private OptionChecks() {}

  /**
   * Beam checks each of some fifty option interfaces against all before it, which takes a second.
   * The first options made check them all together anyway.
   */
  static void register(Object cache, ClassLoader loader) {
    Set<Class<?>> known = REGISTERED.get(cache);
    for (PipelineOptionsRegistrar registrar :
        ServiceLoader.load(PipelineOptionsRegistrar.class, loader)) {
      registrar.getPipelineOptions().forEach(known::add);
    }
  }

  /**
   * The properties that Beam's check gives, if these interfaces are all Beam's or ours and so known
   * to pass. Null if they need the check.
   */
  static @Nullable Object trustedProperties(Class<?> wanted, Set<?> others) {
    List<Object> all = new ArrayList<>(others);
    all.add(wanted);
    Map<String, Method> methods = new TreeMap<>();
    for (Object each : all) {
      Class<?> type = (Class<?>) each;
      if (!type.getName().startsWith("org.apache.beam.")
          && !type.getName().startsWith("dev.beamlab.")) {
        return null;
      }
      for (Method method : ReflectHelpers.getClosureOfMethodsOnInterface(type)) {
        if (!method.isSynthetic() && !Modifier.isStatic(method.getModifiers())) {
          methods.put(spelling(method), method);
        }
      }
    }
    return PROPERTIES.get(null, new LinkedHashSet<>(methods.values()));
  }

  /** Beam sorts the options' methods by their text, and spells each out for every comparison. */
  static int compare(Method one, Method other) {
    return spelling(one).compareTo(spelling(other));
  }

  private static String spelling(Method method) {
    return SPELLINGS
        .get(method.getDeclaringClass())
        .computeIfAbsent(method, Method::toGenericString);
  }
}
