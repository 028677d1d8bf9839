package dev.beamlab.bench;

/** A family of workloads, listed in {@code META-INF/services} and chosen by name. */
public interface Suite {
  /** The word that picks this suite on the command line. */
  String name();

  /** Runs every workload, printing through {@code track}. */
  void run(Track track) throws Exception;
}
