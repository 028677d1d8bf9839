/**
 * A loopback stand-in for Pub/Sub, for lessons and tests. Uses the JDK's HTTP server and Jackson,
 * and none of Google's jars. Production jobs never depend on it.
 */
@NullMarked
package dev.beamlab.pubsub;

import org.jspecify.annotations.NullMarked;
