package dev.beamlab.bench;

/** A family of workloads, which {@link Bench} lists by name. */
interface Suite {
  /** Runs every workload, reporting through {@code track}. */
  void run(Track track) throws Exception;
}
