package dev.beamlab.library.sources;

import dev.beamlab.library.elements.OptionalJar;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.annotations.Internal;

/**
 * Checks Pub/Sub paths, and that the optional jar is there, before {@link PubsubRead} is loaded.
 */
@Internal
public final class PubsubPaths {
  private static final Pattern PATH =
      Pattern.compile("projects/([^/]+)/(topics|subscriptions)/([^/]+)");

  private PubsubPaths() {}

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

  /** The path itself, if it is well formed and can be read here. */
  public static String checked(String path) {
    var unused = name(path, isTopic(path) ? "topics" : "subscriptions");
    if (!OptionalJar.PUBSUB.isPresent()) {
      throw new IllegalStateException(
          path + " needs Pub/Sub support. " + Patterns.ADD_GOOGLE_CLOUD);
    }
    return path;
  }
}
