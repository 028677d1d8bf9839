package dev.beamlab.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.library.elements.OptionalJar;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;

class OptionalJarTest {
  @Test
  void aSessionGetsTheVersionsThatTheLibraryIsBuiltAndTestedWith() throws Exception {
    List<String> compared = new ArrayList<>();
    for (String module : List.of("elements", "tables", "sql", "library")) {
      File file = new File("../" + module + "/pom.xml");
      var pom = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file);
      for (OptionalJar jar : OptionalJar.values()) {
        for (String artifact : jar.artifacts()) {
          String[] parts = artifact.split(":", -1);
          String path = "//dependency[artifactId='" + parts[1] + "']/version";
          String built = XPathFactory.newInstance().newXPath().evaluate(path, pom);
          if (!built.isEmpty() && !built.startsWith("$")) {
            assertThat(parts[2]).as(artifact + " in " + file).isEqualTo(built);
            compared.add(parts[1]);
          }
        }
      }
    }
    assertThat(compared).contains("kafka-clients", "postgresql");
  }
}
