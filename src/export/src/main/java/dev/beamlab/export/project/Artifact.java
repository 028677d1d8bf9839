package dev.beamlab.export.project;

import org.apache.beam.sdk.util.ReleaseInfo;

/** A Maven dependency. */
record Artifact(String group, String name, String type, String classifier, String version) {
  static final String BEAM_VERSION = ReleaseInfo.getReleaseInfo().getSdkVersion();

  Artifact(String group, String name, String version) {
    this(group, name, "jar", "", version);
  }

  static Artifact beam(String name) {
    return new Artifact("org.apache.beam", name, BEAM_VERSION);
  }

  /** From {@code group:artifact:type:classifier:version}. */
  static Artifact parse(String coordinates) {
    String[] parts = coordinates.split(":", -1);
    return new Artifact(parts[0], parts[1], parts[2], parts[3], parts[4]);
  }

  String xml() {
    boolean beams = group.equals("org.apache.beam") && version.equals(BEAM_VERSION);
    return "    <dependency>\n"
        + element("groupId", group)
        + element("artifactId", name)
        + element("version", beams ? "${beam.version}" : version)
        + (type.equals("jar") ? "" : element("type", type))
        + (classifier.isEmpty() ? "" : element("classifier", classifier))
        + "    </dependency>\n";
  }

  static String element(String name, String text) {
    return "      <%s>%s</%1$s>\n".formatted(name, text.replace("&", "&amp;").replace("<", "&lt;"));
  }
}
