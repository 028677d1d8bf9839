package dev.beamlab.bridge;

import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.runners.AppliedPTransform;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.commons.io.input.ClassLoaderObjectInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the methods that {@link Overlay} patches arrive. Each gets Beam's original method and its
 * arguments, the receiver first. With no session running, each behaves as the original.
 */
public final class Hooks {
  private static volatile @Nullable Interceptor session;

  private Hooks() {}

  /** Sends the hooks to a session, or with null to none. */
  public static void install(@Nullable Interceptor interceptor) {
    session = interceptor;
  }

  /** The single entry from patched code. */
  public static @Nullable Object call(Patch patch, MethodHandle beam, Object[] args)
      throws Throwable {
    Interceptor to = session;
    if (to == null) {
      return plain(patch, beam, args);
    }
    return switch (patch) {
      case APPLY ->
          to.apply(null, (PInput) args[0], (PTransform<?, ?>) args[1], () -> output(beam, args));
      case APPLY_NAMED ->
          to.apply(
              (String) args[0],
              (PInput) args[1],
              (PTransform<?, ?>) args[2],
              () -> output(beam, args));
      case RUN ->
          to.run(
              (Pipeline) args[0],
              (PipelineOptions) args[1],
              () -> (PipelineResult) original(beam, args));
      case CREATE ->
          to.create(
              (PipelineOptions) args[0], with -> (Pipeline) original(beam, new Object[] {with}));
      case DIRECT_WAIT, DATAFLOW_WAIT ->
          to.await((PipelineResult) args[0], () -> (PipelineResult.State) original(beam, args));
      case DIRECT_PLAN -> {
        DirectReads.note((Node) args[1]);
        yield beam.invokeExact(args);
      }
      case DIRECT_IS_READ -> DirectReads.isPartOfOne((AppliedPTransform<?, ?, ?>) args[0]);
      case DIRECT_ELEMENT -> processElement(to, beam, args);
      case PARDO_OF -> explained(to, args[0], beam, args);
      case OPTIONS_AS -> explained(to, args[1], beam, args);
      case OPTIONS_REGISTRY, OPTIONS_CHECK, OPTIONS_ORDER -> plain(patch, beam, args);
      case OPTIONS_CALL -> withCurrentDefault(to, beam, args);
      case STEP_NAME -> original(beam, new Object[] {to.asTyped((String) args[0]), args[1]});
      case DECODE -> decode(to, (SerializableCoder<?>) args[0], (InputStream) args[1]);
      case FILE_SYSTEM -> fileSystem(beam, args);
      case MATCH, MATCH_OR_FAIL -> {
        to.reading(((List<?>) args[0]).stream().map(String::valueOf).toList());
        yield beam.invokeExact(args);
      }
      case OPEN -> {
        to.reading(List.of(args[0].toString()));
        yield beam.invokeExact(args);
      }
      case CREATE_FILE, COPY_FILES, RENAME_FILES, DELETE_FILES -> {
        to.writing(changedFiles(patch, args));
        yield beam.invokeExact(args);
      }
      // It prints a stray line for every query.
      case JDBC_LINEAGE -> null;
      case KAFKA_CONFIG, KAFKA_SDF_CONFIG -> {
        Object config = original(beam, args);
        yield to.isLooking() ? KafkaReads.harmless((Map<?, ?>) config) : config;
      }
      case SUBSCRIBE -> {
        Object made = original(beam, args);
        to.subscribed(
            made.toString(),
            () -> BeamInternals.unsubscribe(args[0], (PipelineOptions) args[1], made));
        yield made;
      }
      case FINALIZE_FILES -> {
        Object none = beam.invokeExact(args);
        to.wrote(
            ((List<?>) args[1])
                .stream().map(move -> (ResourceId) ((KV<?, ?>) move).getValue()).toList());
        yield none;
      }
    };
  }

  /** What a method does whether or not a session is running. */
  private static @Nullable Object plain(Patch patch, MethodHandle beam, Object[] args)
      throws Throwable {
    return switch (patch) {
      case OPTIONS_REGISTRY -> {
        OptionChecks.register(args[0], (ClassLoader) args[1]);
        yield null;
      }
      case OPTIONS_CHECK -> {
        Object properties = OptionChecks.trustedProperties((Class<?>) args[0], (Set<?>) args[1]);
        yield properties != null ? properties : beam.invokeExact(args);
      }
      case OPTIONS_ORDER -> OptionChecks.compare((Method) args[1], (Method) args[2]);
      default -> beam.invokeExact(args);
    };
  }

  private static List<String> changedFiles(Patch patch, Object[] args) {
    List<Object> files = new ArrayList<>(patch == Patch.CREATE_FILE ? List.of(args[0]) : List.of());
    if (patch == Patch.RENAME_FILES || patch == Patch.DELETE_FILES) {
      files.addAll((Collection<?>) args[0]);
    }
    if (patch == Patch.RENAME_FILES || patch == Patch.COPY_FILES) {
      files.addAll((Collection<?>) args[1]);
    }
    return files.stream().map(String::valueOf).toList();
  }

  private static POutput output(MethodHandle beam, Object[] args) {
    return (POutput) original(beam, args);
  }

  /** Calls a method that declares no checked exception. */
  private static Object original(MethodHandle beam, Object[] args) {
    try {
      return beam.invokeExact(args);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private static Object explained(
      Interceptor to, Object subject, MethodHandle beam, Object[] args) {
    try {
      return original(beam, args);
    } catch (RuntimeException e) {
      throw to.rejected(subject, e);
    }
  }

  private static Object processElement(Interceptor to, MethodHandle beam, Object[] args) {
    try {
      return original(beam, args);
    } catch (RuntimeException | Error e) {
      to.failed(BeamInternals.directStepName(args[0]), ((WindowedValue<?>) args[1]).getValue(), e);
      throw e;
    }
  }

  /** Beam's own stream resolves classes in Beam's loader, which cannot see the session's. */
  private static @Nullable Object decode(Interceptor to, SerializableCoder<?> coder, InputStream in)
      throws Exception {
    try {
      return coder
          .getRecordType()
          .cast(new ClassLoaderObjectInputStream(to.loader(), in).readObject());
    } catch (ClassNotFoundException e) {
      throw new CoderException("unable to deserialize record", e);
    }
  }

  /** {@code Pipeline.create()} registers only local files, so load the rest on first use. */
  private static Object fileSystem(MethodHandle beam, Object[] args) {
    try {
      return original(beam, args);
    } catch (IllegalArgumentException unregistered) {
      FileSystems.setDefaultPipelineOptions(PipelineOptionsFactory.create());
      return original(beam, args);
    }
  }

  /**
   * A proxy keeps the annotations that its interface had when it was made, and an options object
   * keeps the first default it read. Both are out of date once the interface is edited in place.
   */
  private static Object withCurrentDefault(Interceptor to, MethodHandle beam, Object[] args)
      throws ReflectiveOperationException {
    Method called = (Method) args[2];
    if (!to.isUsers(called.getDeclaringClass()) || called.getParameterCount() > 0) {
      return original(beam, args);
    }
    Method current = called.getDeclaringClass().getMethod(called.getName());
    args[2] = current;
    // A factory may answer differently each time, so its first answer stands.
    return current.isAnnotationPresent(Default.InstanceFactory.class)
        ? original(beam, args)
        : OptionValues.withFreshDefault(args[0], current, () -> original(beam, args));
  }
}
