package dev.beamlab.export.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.code.ClassPath;
import dev.beamlab.export.rewrite.Templates;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.commons.codec.digest.DigestUtils;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * The Maven repository inside the project. Each version ends in a digest of its jar, because Maven
 * keeps a release for ever and would give one project another's copy.
 */
final class ProjectRepository {
  private static final String GROUP = "dev.beamlab";

  private ProjectRepository() {}

  /** The library, of modules that each need the one before, with POMs that need no parent. */
  static Artifact library(List<Path> modules, Project project) throws IOException {
    Artifact last = new Artifact("org.jspecify", "jspecify", "1.0.0");
    for (Path jar : modules) {
      last = module(jar, last, project);
    }
    return last;
  }

  private static Artifact module(Path jar, Artifact beneath, Project project) throws IOException {
    StringBuilder needs = new StringBuilder(beneath.xml());
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      ZipEntry pom =
          zip.stream().filter(each -> each.getName().endsWith("/pom.xml")).findAny().orElseThrow();
      Element root =
          DocumentBuilderFactory.newDefaultInstance()
              .newDocumentBuilder()
              .parse(zip.getInputStream(pom))
              .getDocumentElement();
      NodeList dependencies = root.getElementsByTagName("dependency");
      for (int i = 0; i < dependencies.getLength(); i++) {
        Element each = (Element) dependencies.item(i);
        if (text(each, "scope").isEmpty()
            && text(each, "optional").isEmpty()
            && !text(each, "groupId").equals(GROUP)) {
          needs.append(
              new Artifact(text(each, "groupId"), text(each, "artifactId"), text(each, "version"))
                  .xml());
        }
      }
      byte[] bytes = Files.readAllBytes(jar);
      String name = Path.of(pom.getName()).getName(3).toString();
      return add(GROUP, name, text(root, "version"), bytes, needs.toString(), project);
    } catch (ParserConfigurationException | SAXException e) {
      throw new IOException(e);
    }
  }

  /** A jar, or a directory of classes, that has no coordinates. */
  static Artifact add(Path entry, Project project) throws IOException {
    String name = ClassPath.name(entry).replaceFirst("\\.jar$", "").replaceAll("[^\\w.-]", "_");
    byte[] jar = Files.isDirectory(entry) ? pack(entry) : Files.readAllBytes(entry);
    return add("local", name, "1", jar, "", project);
  }

  private static Artifact add(
      String group, String name, String version, byte[] jar, String needs, Project project) {
    String exact = version + "-" + DigestUtils.sha256Hex(jar).substring(0, 10);
    String stem = "lib/%s/%s/%s/%2$s-%3$s".formatted(group.replace('.', '/'), name, exact);
    String pom =
        Templates.fill(
            "lib.pom",
            Map.of("group", group, "artifact", name, "version", exact, "dependencies", needs));
    Map.of(".jar", jar, ".pom", pom.getBytes(UTF_8))
        .forEach(
            (extension, bytes) -> {
              project.add(stem + extension, bytes);
              project.add(stem + extension + ".sha1", DigestUtils.sha1Hex(bytes));
            });
    return new Artifact(group, name, exact);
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

  private static String text(Element parent, String name) {
    NodeList found = parent.getElementsByTagName(name);
    return found.getLength() == 0 ? "" : found.item(0).getTextContent();
  }
}
