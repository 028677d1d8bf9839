package dev.beamlab.session;

import dev.beamlab.pubsub.LocalPubsub;
import org.jspecify.annotations.Nullable;

/** What users type to get a source that would otherwise need a cloud account. */
public final class SourceVerbs {
  private static @Nullable LocalPubsub pubsub;

  private SourceVerbs() {}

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
