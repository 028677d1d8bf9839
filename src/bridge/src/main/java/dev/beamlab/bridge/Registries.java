package dev.beamlab.bridge;

import java.util.concurrent.atomic.AtomicReference;

/** Has Beam look again for services that it reads only once. */
public final class Registries {
  private static final PrivateNames BEAM = new PrivateNames("org.apache.beam.sdk.");
  private static final Member<AtomicReference<?>> FILE_SYSTEMS =
      BEAM.declare("io.FileSystems", "AtomicReference FILESYSTEM_REVISION");
  private static final Member<Object> PAYLOADS =
      BEAM.declare("util.construction.PTransformTranslation", "Map knownPayloadTranslators");
  private static final Member<Object> CODER_URNS =
      BEAM.declare("util.construction.CoderTranslation", "BiMap knownCoderUrns");
  private static final Member<Object> CODERS =
      BEAM.declare("util.construction.CoderTranslation", "Map knownTranslators");

  private Registries() {}

  public static void forgetFileSystems() {
    FILE_SYSTEMS.get(null).set(null);
  }

  public static void forgetTransformTranslators() {
    PAYLOADS.set(null, null);
  }

  public static void forgetCoderTranslators() {
    CODER_URNS.set(null, null);
    CODERS.set(null, null);
  }
}
