package dev.beamlab.engine.steps;

import static net.bytebuddy.matcher.ElementMatchers.named;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.implementation.FixedValue;
import org.apache.beam.runners.core.DoFnRunner;
import org.apache.beam.runners.core.TimerInternals;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.util.UserCodeException;
import org.jspecify.annotations.Nullable;

/**
 * Lets one jar run on the Beam that it was built for and on later ones, which tell user code
 * whether a drain caused a call. That is a new type, so it cannot be named here. The answer is
 * always no.
 */
final class LaterBeam {
  private static final String QUESTION = "causedByDrain";

  /** Null on a Beam that does not ask. */
  private static final @Nullable Object NO_DRAIN =
      method(DoFn.ProcessContext.class, QUESTION)
          .map(question -> constant(question.getReturnType(), "NORMAL"))
          .orElse(null);

  private static final ClassValue<Constructor<?>> ANSWERING =
      new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
          return new ByteBuddy()
              .subclass(type)
              .name(LaterBeam.class.getName() + "$" + type.getSimpleName())
              .method(named(QUESTION))
              .intercept(FixedValue.value(Objects.requireNonNull(NO_DRAIN)))
              .make()
              .load(
                  LaterBeam.class.getClassLoader(),
                  ClassLoadingStrategy.UsingLookup.of(MethodHandles.lookup()))
              .getLoaded()
              .getDeclaredConstructors()[0];
        }
      };

  /** Apart, so that only a pipeline with timers pays for it. */
  private static final class Timers {
    static final MethodHandle ON_TIMER = onTimer();

    private static MethodHandle onTimer() {
      Method method = method(DoFnRunner.class, "onTimer").orElseThrow();
      Class<?> last = method.getParameterTypes()[method.getParameterCount() - 1];
      try {
        MethodHandle handle = MethodHandles.publicLookup().unreflect(method);
        return last == TimeDomain.class
            ? handle
            : MethodHandles.insertArguments(handle, method.getParameterCount(), NO_DRAIN);
      } catch (IllegalAccessException e) {
        throw new LinkageError(method.toString(), e);
      }
    }
  }

  private LaterBeam() {}

  private static Optional<Method> method(Class<?> type, String name) {
    return Arrays.stream(type.getMethods()).filter(m -> m.getName().equals(name)).findFirst();
  }

  private static Object constant(Class<?> type, String name) {
    return Arrays.stream(type.getEnumConstants())
        .filter(constant -> ((Enum<?>) constant).name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  static boolean asksAboutDrains() {
    return NO_DRAIN != null;
  }

  /** Makes an instance of a subclass that answers, with the class's only constructor. */
  static <T> T answering(Class<T> type, Object... arguments) {
    try {
      return type.cast(ANSWERING.get(type).newInstance(arguments));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("FusedRunner was built for another version of Beam", e);
    }
  }

  static void onTimer(
      DoFnRunner<Object, Object> runner,
      @Nullable Object key,
      BoundedWindow window,
      TimerInternals.TimerData timer) {
    try {
      Timers.ON_TIMER.invokeExact(
          runner,
          timer.getTimerId(),
          timer.getTimerFamilyId(),
          key,
          window,
          timer.getTimestamp(),
          timer.getOutputTimestamp(),
          timer.getDomain());
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable t) {
      throw UserCodeException.wrap(t);
    }
  }
}
