package dev.beamlab.session;

import dev.beamlab.pubsub.LocalPubsub;
import dev.beamlab.session.errors.SessionError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What users type to get a source that would otherwise need a cloud account. */
public final class SourceVerbs {
  private static @Nullable LocalPubsub pubsub;

  private SourceVerbs() {}

  /**
   * Adds Maven artifacts, and what they depend on, for the snippets that follow.
   *
   * @param artifacts each {@code group:artifact:version}; Beam's own modules need no version
   */
  public static void maven(String... artifacts) {
    if (Arguments.allGiven("maven", artifacts).length == 0) {
      throw new SessionError(
          "maven needs an artifact.", "For example: maven(\"com.h2database:h2:2.3.232\")");
    }
    Session.current().snippets().addArtifacts(List.of(artifacts));
  }

  /**
   * Starts a Pub/Sub stand-in on loopback, or returns the one that is running. Until it is closed,
   * the reads that {@code Sources} adds go to it.
   */
  public static synchronized LocalPubsub localPubsub() {
    if (pubsub == null || !pubsub.isOpen()) {
      pubsub = LocalPubsub.start();
    }
    return pubsub;
  }
}
