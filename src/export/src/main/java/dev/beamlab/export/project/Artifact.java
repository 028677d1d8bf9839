package dev.beamlab.export.project;

import dev.beamlab.library.elements.OptionalJar;
import java.util.List;
import org.apache.beam.sdk.util.ReleaseInfo;

/** A Maven dependency. */
record Artifact(
    String group,
    String name,
    String type,
    String classifier,
    String version,
    List<String> exclusions) {
  static final String BEAM_VERSION = ReleaseInfo.getReleaseInfo().getSdkVersion();

  Artifact(String group, String name, String version) {
    this(group, name, "jar", "", version, List.of());
  }

  static Artifact beam(String name) {
    return new Artifact("org.apache.beam", name, BEAM_VERSION);
  }

  /** From {@code group:artifact:type:classifier:version}. */
  static Artifact parse(String coordinates) {
    String[] parts = coordinates.split(":", -1);
    return new Artifact(parts[0], parts[1], parts[2], parts[3], parts[4], List.of());
  }

  static List<Artifact> of(OptionalJar jar) {
    return jar.artifacts().stream()
        .map(each -> each.split(":", -1))
        .map(parts -> new Artifact(parts[0], parts[1], "jar", "", parts[2], jar.exclusions()))
        .toList();
  }

  /** The name of its jar in a repository. */
  String file() {
    return name + "-" + version + ".jar";
  }

  /** As a dependency, with {@code more} elements at its end. */
  String xml(String more) {
    boolean beams = group.equals("org.apache.beam") && version.equals(BEAM_VERSION);
    return "    <dependency>\n"
        + element("groupId", group)
        + element("artifactId", name)
        + element("version", beams ? "${beam.version}" : version)
        + (type.equals("jar") ? "" : element("type", type))
        + (classifier.isEmpty() ? "" : element("classifier", classifier))
        + (exclusions.isEmpty() ? "" : exclusionsXml())
        + more
        + "    </dependency>\n";
  }

  private String exclusionsXml() {
    StringBuilder xml = new StringBuilder("      <exclusions>\n");
    for (String exclusion : exclusions) {
      String[] parts = exclusion.split(":", -1);
      xml.append("        <exclusion>\n")
          .append((element("groupId", parts[0]) + element("artifactId", parts[1])).indent(4))
          .append("        </exclusion>\n");
    }
    return xml.append("      </exclusions>\n").toString();
  }

  static String element(String name, String text) {
    return "      <%s>%s</%1$s>\n".formatted(name, text.replace("&", "&amp;").replace("<", "&lt;"));
  }
}
