package dev.beamlab.library.sources;

import dev.beamlab.library.elements.OptionalJar;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubMessage;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;

/**
 * Checks Pub/Sub paths, and that the optional jar is there, before {@link PubsubRead} is loaded.
 */
@Internal
public final class PubsubPaths {
  private static final Pattern PATH =
      Pattern.compile("projects/([^/]+)/(topics|subscriptions)/([^/]+)");

  private PubsubPaths() {}

  public static PTransform<PBegin, PCollection<PubsubMessage>> messages(String path) {
    check(path);
    return PubsubRead.messages(path);
  }

  static PTransform<PBegin, PCollection<String>> strings(String path) {
    check(path);
    return PubsubRead.strings(path);
  }

  /** The path and version of each file that was written. */
  static PTransform<PBegin, PCollection<KV<String, String>>> notifications(String path) {
    check(path);
    return Notifications.from(path);
  }

  /** The last part of the path of one of the given {@code kind}, topics or subscriptions. */
  static String name(String path, String kind) {
    Matcher parts = PATH.matcher(path);
    if (!parts.matches() || !parts.group(2).equals(kind)) {
      throw new IllegalArgumentException(
          "\"" + path + "\" is not of the form projects/PROJECT/" + kind + "/NAME.");
    }
    return parts.group(3);
  }

  static boolean isTopic(String path) {
    return path.contains("/topics/");
  }

  static String project(String path) {
    return path.split("/", 3)[1];
  }

  private static void check(String path) {
    var unused = name(path, isTopic(path) ? "topics" : "subscriptions");
    if (!OptionalJar.PUBSUB.isPresent()) {
      throw new IllegalStateException(
          path + " needs Pub/Sub support. " + Patterns.ADD_GOOGLE_CLOUD);
    }
  }
}
