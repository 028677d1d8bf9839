package dev.beamlab.session.cache;

import org.apache.beam.sdk.transforms.PTransform;

/** Holds a collection's elements, and gives them again. */
public interface Store extends AutoCloseable {
  /** Ends the writing. */
  void seal();

  /** A root transform that gives what was written. */
  PTransform<?, ?> replay();

  @Override
  void close();
}
