package dev.beamlab.export.project;

import dev.beamlab.code.ClassPath;
import dev.beamlab.export.rewrite.FreshNames;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * The jars that no repository has, in the project's {@code lib}. The build names them by path: a
 * repository in the project would be hidden by a mirror of all repositories.
 */
final class ProjectJars {
  private static final String GROUP = "dev.beamlab";

  private final Project project;
  private final Map<String, Artifact> byFile = new LinkedHashMap<>();

  ProjectJars(Project project) {
    this.project = project;
  }

  /** Adds a module of the library, and returns what else it needs. */
  List<Artifact> addModule(Path jar) throws IOException {
    List<Artifact> needs =
        new ArrayList<>(List.of(new Artifact("org.jspecify", "jspecify", "1.0.0")));
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      ZipEntry pom =
          zip.stream().filter(each -> each.getName().endsWith("/pom.xml")).findAny().orElseThrow();
      Element root =
          DocumentBuilderFactory.newDefaultInstance()
              .newDocumentBuilder()
              .parse(zip.getInputStream(pom))
              .getDocumentElement();
      for (Element each : elements(root, "dependency")) {
        if (text(each, "scope").matches("|runtime")
            && text(each, "optional").isEmpty()
            && !text(each, "groupId").equals(GROUP)) {
          List<String> exclusions =
              elements(each, "exclusion").stream()
                  .map(one -> text(one, "groupId") + ":" + text(one, "artifactId"))
                  .toList();
          needs.add(
              new Artifact(
                  text(each, "groupId"),
                  text(each, "artifactId"),
                  "jar",
                  "",
                  text(each, "version"),
                  exclusions));
        }
      }
      String name = Path.of(pom.getName()).getName(3).toString();
      add(new Artifact(GROUP, name, text(root, "version")), Files.readAllBytes(jar));
      return needs;
    } catch (ParserConfigurationException | SAXException e) {
      throw new IOException(e);
    }
  }

  /** Adds a jar, or a directory of classes, that has no coordinates. */
  void add(Path entry) throws IOException {
    String stem = ClassPath.name(entry).replaceFirst("\\.jar$", "").replaceAll("[^\\w.-]", "_");
    String name = new FreshNames(byFile.values().stream().map(Artifact::name).toList()).fresh(stem);
    add(
        new Artifact("local", name, "1"),
        Files.isDirectory(entry) ? pack(entry) : Files.readAllBytes(entry));
  }

  String dependenciesXml() {
    StringBuilder xml = new StringBuilder();
    byFile.forEach(
        (file, jar) ->
            xml.append(
                jar.xml(
                    Artifact.element("scope", "system")
                        + Artifact.element("systemPath", "${lib}/" + file))));
    return xml.toString();
  }

  /** Their paths as the items of a plugin's setting. */
  String pathsXml(int indent) {
    return byFile.keySet().stream()
        .map(file -> ("<jar>${lib}/" + file + "</jar>").indent(indent))
        .collect(Collectors.joining());
  }

  private void add(Artifact artifact, byte[] jar) {
    byFile.put(artifact.file(), artifact);
    project.add("lib/" + artifact.file(), jar);
  }

  private static byte[] pack(Path directory) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes);
        Stream<Path> files = Files.walk(directory)) {
      // Any directory can be on a class path, and its other files are nobody else's business.
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        String name = directory.relativize(file).toString().replace(File.separatorChar, '/');
        if (name.endsWith(".class") || name.startsWith("META-INF/services/")) {
          ZipEntry entry = new ZipEntry(name);
          entry.setTime(0);
          zip.putNextEntry(entry);
          Files.copy(file, zip);
        }
      }
    }
    return bytes.toByteArray();
  }

  private static List<Element> elements(Element parent, String name) {
    NodeList found = parent.getElementsByTagName(name);
    return IntStream.range(0, found.getLength()).mapToObj(i -> (Element) found.item(i)).toList();
  }

  private static String text(Element parent, String name) {
    return elements(parent, name).stream().findFirst().map(Element::getTextContent).orElse("");
  }
}
