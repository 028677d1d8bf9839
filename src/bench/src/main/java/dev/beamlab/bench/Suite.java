package dev.beamlab.bench;

/** A family of workloads, listed in {@code META-INF/services} and chosen by name. */
public interface Suite {
  /** The word that picks this suite on the command line. */
  String name();

  /** False for a suite so long that it runs only when it is named. */
  default boolean runsByDefault() {
    return true;
  }

  /** Runs every workload, reporting through {@code track}. */
  void run(Track track) throws Exception;
}
