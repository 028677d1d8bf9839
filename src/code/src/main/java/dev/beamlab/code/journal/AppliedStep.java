package dev.beamlab.code.journal;

/** A step of a pipeline, as far as the journal needs to know it. */
public interface AppliedStep {
  String name();

  boolean isWrite();
}
