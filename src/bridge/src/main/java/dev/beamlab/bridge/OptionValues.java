package dev.beamlab.bridge;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** The values inside an options object. Beam has no way to say which were set, or to unset one. */
public final class OptionValues {
  private static final PrivateNames HANDLER =
      new PrivateNames("org.apache.beam.sdk.options.ProxyInvocationHandler");
  private static final Member<Map<String, Object>> BOUND =
      HANDLER.declare("", "ConcurrentHashMap options");
  private static final Member<String> NAME = HANDLER.declare("", "String getOptionName(Method)");
  private static final Member<Object> COMPUTED =
      HANDLER.declare("", "ComputedProperties computedProperties");
  private static final Member<Set<Class<? extends PipelineOptions>>> INTERFACES =
      HANDLER.declare("$ComputedProperties", "ImmutableSet knownInterfaces");
  private static final Member<Boolean> IS_DEFAULT =
      HANDLER.declare("$BoundValue", "boolean isDefault()");
  private static final Member<Object> VALUE = HANDLER.declare("$BoundValue", "Object getValue()");
  private static final Member<Object> EXPLICIT =
      HANDLER.declare("$BoundValue", "BoundValue fromExplicitOption(Object)");

  private OptionValues() {}

  /** Every option that was set, rather than left to its default, by name. */
  public static Map<String, @Nullable Object> given(PipelineOptions options) {
    Map<String, @Nullable Object> given = new TreeMap<>();
    BOUND
        .get(Proxy.getInvocationHandler(options))
        .forEach(
            (name, value) -> {
              if (!IS_DEFAULT.get(value)) {
                given.put(name, VALUE.find(value));
              }
            });
    return given;
  }

  /** Sets an option by name, so that the interface which declares it need not be compiled in. */
  public static void set(PipelineOptions options, String name, @Nullable Object value) {
    BOUND.get(Proxy.getInvocationHandler(options)).put(name, EXPLICIT.get(null, value));
  }

  /** The interfaces that these options have been seen as. */
  public static Set<Class<? extends PipelineOptions>> interfaces(PipelineOptions options) {
    return INTERFACES.get(COMPUTED.get(Proxy.getInvocationHandler(options)));
  }

  /** Calls a getter so that it reads its default again, unless a value was set. */
  static Object withFreshDefault(Object handler, Method getter, Supplier<Object> call) {
    String name = NAME.find(handler, getter);
    Map<String, Object> bound = BOUND.get(handler);
    synchronized (bound) {
      if (name != null) {
        bound.computeIfPresent(name, (key, value) -> IS_DEFAULT.get(value) ? null : value);
      }
      return call.get();
    }
  }
}
