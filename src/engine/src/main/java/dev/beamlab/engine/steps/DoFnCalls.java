package dev.beamlab.engine.steps;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.reflect.DoFnInvoker;
import org.apache.beam.sdk.transforms.reflect.DoFnInvokers;
import org.apache.beam.sdk.transforms.reflect.DoFnSignature;
import org.apache.beam.sdk.transforms.reflect.DoFnSignature.Parameter;
import org.apache.beam.sdk.util.UserCodeException;
import org.jspecify.annotations.Nullable;

/**
 * Calls a DoFn's methods. Beam's generated invoker is the quickest way, but takes longer to
 * generate than a small job takes to run, above all in a new JVM. So calls go by reflection until
 * there have been enough to repay it.
 */
final class DoFnCalls {
  private static final int REFLECTED_ELEMENTS = 5000;

  /** Whether a class's invoker has been generated. Beam keeps it, so the next one costs nothing. */
  private static final ClassValue<AtomicBoolean> PAID_FOR =
      new ClassValue<>() {
        @Override
        protected AtomicBoolean computeValue(Class<?> type) {
          return new AtomicBoolean();
        }
      };

  private final DoFn<Object, Object> fn;
  private final DoFnSignature signature;
  private final DoFnInvoker.ArgumentProvider<Object, Object> arguments;
  private @Nullable DoFnInvoker<Object, Object> generated;
  private int reflected;

  DoFnCalls(
      DoFn<Object, Object> fn,
      DoFnSignature signature,
      DoFnInvoker.ArgumentProvider<Object, Object> arguments) {
    this.fn = fn;
    this.signature = signature;
    this.arguments = arguments;
    reflected = PAID_FOR.get(fn.getClass()).get() ? REFLECTED_ELEMENTS : 0;
  }

  DoFnInvoker<Object, Object> generated() {
    if (generated == null) {
      generated = DoFnInvokers.invokerFor(fn);
      PAID_FOR.get(fn.getClass()).set(true);
    }
    return generated;
  }

  void setUp() {
    if (!reflect(signature.setup())) {
      generated().invokeSetup(arguments);
    }
  }

  void startBundle() {
    if (!reflect(signature.startBundle())) {
      generated().invokeStartBundle(arguments);
    }
  }

  void process() {
    if (generated != null) {
      generated.invokeProcessElement(arguments);
    } else if (++reflected > REFLECTED_ELEMENTS || !reflect(signature.processElement())) {
      generated().invokeProcessElement(arguments);
    }
  }

  void finishBundle() {
    if (!reflect(signature.finishBundle())) {
      generated().invokeFinishBundle(arguments);
    }
  }

  void tearDown() {
    if (!reflect(signature.teardown())) {
      generated().invokeTeardown();
    }
  }

  /** Calls the method if there is one, or returns false if that takes the generated invoker. */
  private boolean reflect(DoFnSignature.@Nullable MethodWithExtraParameters declared) {
    if (declared == null) {
      return true;
    }
    Method method = declared.targetMethod();
    if (generated != null || !method.trySetAccessible()) {
      return false;
    }
    Class<?>[] types = method.getParameterTypes();
    @Nullable Object[] values = new Object[types.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = argument(declared.extraParameters().get(i));
      if (values[i] == this
          || !(types[i].isInstance(values[i]) || (values[i] == null && !types[i].isPrimitive()))) {
        return false;
      }
    }
    try {
      method.invoke(fn, values);
      return true;
    } catch (InvocationTargetException e) {
      throw UserCodeException.wrap(e.getCause());
    } catch (IllegalAccessException e) {
      return false;
    }
  }

  /** The value of one of the usual parameters, or this object for any other. */
  private @Nullable Object argument(Parameter parameter) {
    if (parameter instanceof Parameter.ElementParameter) {
      return arguments.element(fn);
    } else if (parameter instanceof Parameter.OutputReceiverParameter receiver) {
      return receiver.isRowReceiver()
          ? arguments.outputRowReceiver(fn)
          : arguments.outputReceiver(fn);
    } else if (parameter instanceof Parameter.ProcessContextParameter) {
      return arguments.processContext(fn);
    } else if (parameter instanceof Parameter.TaggedOutputReceiverParameter) {
      return arguments.taggedOutputReceiver(fn);
    } else if (parameter instanceof Parameter.TimestampParameter) {
      return arguments.timestamp(fn);
    } else if (parameter instanceof Parameter.WindowParameter) {
      return arguments.window();
    } else if (parameter instanceof Parameter.PaneInfoParameter) {
      return arguments.paneInfo(fn);
    } else if (parameter instanceof Parameter.PipelineOptionsParameter) {
      return arguments.pipelineOptions();
    } else if (parameter instanceof Parameter.StartBundleContextParameter) {
      return arguments.startBundleContext(fn);
    } else if (parameter instanceof Parameter.FinishBundleContextParameter) {
      return arguments.finishBundleContext(fn);
    }
    return this;
  }
}
