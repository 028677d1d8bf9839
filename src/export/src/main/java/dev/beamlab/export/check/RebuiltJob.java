package dev.beamlab.export.check;

import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.Holders;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.export.rewrite.JobClass;
import dev.beamlab.export.rewrite.JobIdentifiers;
import dev.beamlab.export.rewrite.JobOptions;
import dev.beamlab.export.rewrite.JobSource;
import dev.beamlab.export.select.JobOutput;
import dev.beamlab.export.select.Refusal;
import dev.beamlab.library.Coders;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.History;
import dev.beamlab.session.steps.Step;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PDone;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;

/** The compiled job's pipeline, built inside the session so that the two can be compared. */
final class RebuiltJob implements AutoCloseable {
  final Pipeline pipeline;
  final List<Step> steps;
  private final JobClass job;
  private final Class<?> type;
  private final ClassLoader sessionLoader = Thread.currentThread().getContextClassLoader();
  private final Map<Integer, Fingerprint> probed = new TreeMap<>();

  private final @Nullable Object results;

  /** Until it is closed, Beam finds the job's classes on this thread. */
  RebuiltJob(JobClass job, ClassLoader loader, Map<String, String> changed) {
    Map<String, String> values = job.options.pathsAsTyped();
    values.putAll(changed);
    List<String> arguments = JobOptions.arguments(values);
    this.job = job;
    JobIdentifiers naming = job.naming;
    Thread.currentThread().setContextClassLoader(loader);
    try {
      type = loader.loadClass(job.packageName + "." + naming.job);
      BiConsumer<Integer, Object> probe =
          (number, value) -> probed.put(number, Fingerprint.quick(value));
      type.getField("$probe").set(null, probe);
      Method parse = type.getDeclaredMethod(naming.parse, String[].class);
      Method build = type.getDeclaredMethod(naming.build, Pipeline.class, parse.getReturnType());
      parse.setAccessible(true);
      build.setAccessible(true);
      Object options = parse.invoke(null, (Object) arguments.toArray(String[]::new));
      pipeline = Coders.register(Pipeline.create((PipelineOptions) options));
      results = build.invoke(type.getConstructor().newInstance(), pipeline, options);
      steps = History.of(pipeline).steps();
    } catch (ReflectiveOperationException | LinkageError e) {
      Thread.currentThread().setContextClassLoader(sessionLoader);
      Throwable cause = e.getCause() == null ? e : e.getCause();
      String why =
          cause instanceof SessionError ? String.valueOf(cause.getMessage()) : cause.toString();
      throw Refusal.of(
          "building the job afresh failed.\n" + why.indent(2).stripTrailing(),
          "Something that it needs has changed since it ran. Re-run the steps, in order.");
    }
  }

  /** The first value that is not what the session had. */
  Optional<JobSource.Probe> firstDifference() {
    List<JobSource.Probe> probes = job.source.probes();
    return probed.entrySet().stream()
        .filter(value -> !probes.get(value.getKey()).state().isLike(value.getValue()))
        .map(value -> probes.get(value.getKey()))
        .min(Comparator.comparingInt(probe -> probe.statement().number()));
  }

  /** The job's copy of a static field. The snippets' classes are nested in the job's. */
  Field copyOf(Field field) throws ReflectiveOperationException {
    String owner = field.getDeclaringClass().getName();
    String name =
        Holders.isSnippet(owner) ? type.getName() + "$" + Holders.userNames(owner) : owner;
    return Class.forName(name, true, type.getClassLoader()).getDeclaredField(field.getName());
  }

  /** The job's own writes, by the session's. */
  Map<Step, Step> writes() {
    List<Step> wanted = job.selection.steps.stream().filter(Step::isWrite).toList();
    List<Step> own = steps.stream().filter(Step::isWrite).toList();
    if (own.size() != wanted.size()) {
      throw Refusal.of(
          "built afresh, the job has the writes " + own + " where the session has " + wanted + ".",
          "Something that they depend on has changed since they were applied. Re-run them.");
    }
    Map<Step, Step> writes = new LinkedHashMap<>();
    wanted.forEach(write -> writes.put(write, own.get(writes.size())));
    return writes;
  }

  /** The job's own form of one of the outputs. */
  JobOutput counterpart(JobOutput output) {
    if (output.isWrite()) {
      return new JobOutput(PDone.in(pipeline), Objects.requireNonNull(writes().get(output.step())));
    }
    PCollection<?> collection = (PCollection<?>) result(job.selection.call.results().get(output));
    return new JobOutput(collection, Step.Producer.of(collection).orElseThrow().step());
  }

  @Override
  public void close() {
    // Or drop("Name") would find these before the session's own.
    History history = History.of(pipeline);
    history.steps().forEach(history::drop);
    Thread.currentThread().setContextClassLoader(sessionLoader);
  }

  private Object result(@Nullable Variable variable) {
    Object all = Objects.requireNonNull(results);
    if (job.results().size() == 1) {
      return all;
    }
    try {
      RecordComponent part = all.getClass().getRecordComponents()[job.results().indexOf(variable)];
      return FieldUtils.readField(all, part.getName(), true);
    } catch (IllegalAccessException e) {
      throw new LinkageError(all.getClass().getName(), e);
    }
  }
}
