package dev.beamlab.engine.runtime;

/** Unwinds a worker's stack once the run is stopping. An Error, so that DoFns let it pass. */
public final class Abort extends Error {
  private static final long serialVersionUID = 1;

  Abort() {
    super("The run is stopping", null, false, false);
  }
}
