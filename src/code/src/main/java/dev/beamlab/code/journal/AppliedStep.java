package dev.beamlab.code.journal;

import dev.beamlab.code.Piece;
import java.util.Optional;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;

/** A step of a pipeline, as far as the code that applied it needs to know it. */
public interface AppliedStep {
  String name();

  boolean isWrite();

  Pipeline pipeline();

  /** What the names of its files start with, if it writes files to one place. */
  Optional<String> destination();

  /** The steps whose collections it reads, side inputs included. */
  Set<? extends AppliedStep> parents();

  /** The user's classes and functions that it and its outputs' coders hold. */
  Set<Piece> code();

  /** Names the declarations that have changed in a way that it cannot follow. */
  Set<String> oldDefinitions();

  boolean isReplaced();

  /** Whether its variable was declared again for something else, and it stayed for its writes. */
  boolean outlivesItsName();

  /** Takes it out of its pipeline. */
  void retire();
}
