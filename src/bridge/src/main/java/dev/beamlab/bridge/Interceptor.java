package dev.beamlab.bridge;

import java.io.Closeable;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.jspecify.annotations.Nullable;

/** What a session does at the points where Beam offers no extension of its own. */
public interface Interceptor {
  /** The loader of the classes typed into the session. */
  ClassLoader loader();

  /** Whether a class is the user's own, and so may have been edited. */
  boolean isUsers(Class<?> type);

  /** Surrounds every {@code apply}; {@code name} is null unless the caller gave one. */
  POutput apply(
      @Nullable String name, PInput input, PTransform<?, ?> transform, Supplier<POutput> beam);

  /** Surrounds {@code Pipeline.create(options)}, which has the runner check the options. */
  Pipeline create(PipelineOptions options, Function<PipelineOptions, Pipeline> beam);

  /** Surrounds {@code Pipeline.run}. */
  PipelineResult run(Pipeline pipeline, PipelineOptions options, Supplier<PipelineResult> beam);

  /** Surrounds a wait for a DirectRunner or Dataflow job. */
  PipelineResult.@Nullable State await(
      PipelineResult job, Supplier<PipelineResult.@Nullable State> beam);

  /** Chooses what to throw when Beam rejects {@code subject}, a DoFn or an options interface. */
  RuntimeException rejected(Object subject, RuntimeException failure);

  /** Hears that a DirectRunner step threw on an element. Called on a worker thread. */
  void failed(String step, @Nullable Object element, Throwable failure);

  /** Whether this thread belongs to a look. */
  boolean isLooking();

  /** A class's name without jshell's additions, for Beam to make a step's name of. */
  String asTyped(String className);

  /** Hears that file patterns are about to be matched or opened. Called on any thread. */
  void reading(List<String> patterns);

  /** Hears that files are about to be created, moved or deleted, and may throw. On any thread. */
  void writing(List<String> paths);

  /** Hears that PubsubIO made a subscription to read a topic, and will never delete it. */
  void subscribed(String subscription, Closeable delete);

  /** Hears that a sink gave files their final names. Called on a worker thread. */
  void wrote(List<ResourceId> files);
}
