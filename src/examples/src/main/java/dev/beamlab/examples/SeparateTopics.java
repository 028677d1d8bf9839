package dev.beamlab.examples;

import dev.beamlab.library.Print;
import dev.beamlab.library.Sources;
import java.util.List;
import org.apache.beam.sdk.Pipeline;

/** Reads Pub/Sub topics, or subscriptions, as a collection each, and prints their messages. */
public final class SeparateTopics {
  private SeparateTopics() {}

  public interface TopicOptions extends InputOptions, StreamOptions {}

  public static void main(String[] args) {
    CommandLine.parse(args, TopicOptions.class).ifPresent(SeparateTopics::run);
  }

  private static void run(TopicOptions options) {
    Pipeline p = Pipeline.create(options);
    List<String> paths = options.getInputs();
    boolean topics = paths.stream().anyMatch(path -> path.contains("/topics/"));
    p.apply(topics ? Sources.topics(paths) : Sources.subscriptions(paths))
        .forEach(
            (name, messages) ->
                messages.apply("Print " + name, Print.elements().withPrefix(name + ": ")));
    StreamOptions.run(p);
  }
}
