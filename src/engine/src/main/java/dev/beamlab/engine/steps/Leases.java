package dev.beamlab.engine.steps;

import java.io.IOException;
import org.apache.beam.sdk.io.UnboundedSource;

/**
 * Keeps a service from delivering again the messages that one reader has read, for as long as they
 * wait to be acknowledged. A source that only has offsets needs nothing.
 */
public interface Leases {
  Leases NONE = new Leases() {};

  /** Takes charge of a checkpoint's messages. */
  default void keep(UnboundedSource.CheckpointMark mark) {}

  /** Says that the oldest checkpoint has been finalized. */
  default void dropOldest() {}

  /** Called in every round. */
  default void renew() throws IOException {}

  /** Whether messages that an earlier run had leased may still be on their way back. */
  default boolean mayBeOutstanding() {
    return false;
  }

  /** Has whatever was never acknowledged delivered again at once. */
  default void giveBack() throws IOException {}
}
