package dev.beamlab.launcher.kit;

import java.util.List;
import java.util.Locale;
import org.apache.beam.sdk.util.ReleaseInfo;

/** A part of Beam that is too large for every session to have. */
enum Extra {
  FLINK(
      "org.apache.beam:beam-runners-flink-1.20:%s",
      "org.apache.flink:flink-clients:1.20.3", "org.apache.flink:flink-runtime-web:1.20.3"),
  SQL("org.apache.beam:beam-sdks-java-extensions-sql:%s");

  private final String artifacts;

  Extra(String... artifacts) {
    this.artifacts = String.join(" ", artifacts);
  }

  /** What to ask Maven for. */
  List<String> artifacts() {
    String beam = ReleaseInfo.getReleaseInfo().getSdkVersion();
    return List.of(artifacts.replace("%s", beam).split(" "));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
