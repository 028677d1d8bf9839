package dev.beamlab.session;

import dev.beamlab.bridge.Interceptor;
import dev.beamlab.code.Holders;
import dev.beamlab.code.Origin;
import dev.beamlab.code.UserCode;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.runs.LookGuard;
import dev.beamlab.session.runs.RemoteRunners;
import dev.beamlab.session.runs.TopicSubscriptions;
import dev.beamlab.session.runs.WarmUp;
import dev.beamlab.session.steps.History;
import java.io.Closeable;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.jspecify.annotations.Nullable;

/** Routes each of Beam's hooks to the part of the session that deals with it. */
record Interception(Session session) implements Interceptor {

  @Override
  public ClassLoader loader() {
    return session.holders().loader();
  }

  @Override
  public boolean isUsers(Class<?> type) {
    return UserCode.is(type);
  }

  @Override
  public POutput apply(
      @Nullable String name, PInput input, PTransform<?, ?> transform, Supplier<POutput> beam) {
    History history = History.of(input.getPipeline());
    if (!history.isBetweenSteps() || WarmUp.isThisThread()) {
      return beam.get();
    }
    if (transform == null) {
      throw new SessionError(
          "apply was given null instead of a transform.",
          "If it is a variable, declare it again: it may have been reset.");
    }
    Explainer explainer = session.explainer();
    Supplier<POutput> checked =
        () -> {
          POutput output = beam.get();
          explainer.checkElementType(input, transform);
          return output;
        };
    History.Applied applied;
    try {
      Origin origin = session.rebuilder().origin();
      applied = history.apply(name, input, transform, origin, session.holders().current(), checked);
    } catch (RuntimeException e) {
      throw explainer.applyFailed(name == null ? transform.getName() : name, input, transform, e);
    }
    session.rebuilder().applied(applied);
    return applied.output();
  }

  @Override
  public Pipeline create(PipelineOptions options, Function<PipelineOptions, Pipeline> beam) {
    return RemoteRunners.isRemote(options) ? remote().create(options, beam) : beam.apply(options);
  }

  @Override
  public PipelineResult run(
      Pipeline pipeline, PipelineOptions options, Supplier<PipelineResult> beam) {
    return session.pipelineRuns().run(pipeline, options, beam);
  }

  @Override
  public PipelineResult.@Nullable State await(
      PipelineResult job, Supplier<PipelineResult.@Nullable State> beam) {
    return job instanceof DirectRunner.DirectPipelineResult
        ? session.pipelineRuns().await(job, beam)
        : remote().await(job, beam);
  }

  @Override
  public RuntimeException rejected(Object subject, RuntimeException failure) {
    boolean hasRunners =
        ServiceLoader.load(RemoteRunners.class, loader()).stream().findAny().isPresent();
    Optional<SessionError> missing =
        hasRunners ? remote().missing(String.valueOf(failure.getMessage())) : Optional.empty();
    return missing.isPresent() ? missing.get() : session.explainer().rejected(subject, failure);
  }

  @Override
  public void failed(String step, @Nullable Object element, Throwable failure) {
    session.pipelineRuns().failed(step, element, failure);
  }

  @Override
  public boolean isLooking() {
    return LookGuard.isLooking();
  }

  @Override
  public String asTyped(String className) {
    String name = Holders.userNames(className);
    return name.startsWith("$JShell$anonymous$") ? "Anonymous" : name;
  }

  @Override
  public void reading(List<String> patterns) {
    session.runs().reading(patterns);
  }

  @Override
  public void writing(List<String> paths) {
    LookGuard.writing(paths);
  }

  @Override
  public void subscribed(String subscription, Closeable delete) {
    TopicSubscriptions.made(subscription, delete, session.screen());
  }

  @Override
  public void wrote(List<ResourceId> files) {
    session.written().add(files);
  }

  private RemoteRunners remote() {
    return session.pipelineRuns().remote();
  }
}
