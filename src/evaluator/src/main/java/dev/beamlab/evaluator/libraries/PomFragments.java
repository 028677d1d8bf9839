package dev.beamlab.evaluator.libraries;

import dev.beamlab.session.errors.SessionError;
import java.io.IOException;
import java.io.StringReader;
import java.util.Map;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.codehaus.plexus.util.xml.Xpp3DomBuilder;
import org.codehaus.plexus.util.xml.pull.XmlPullParserException;

/** Makes a POM of the pieces that people paste from a library's README. */
public final class PomFragments {
  private static final Map<String, String> LISTS =
      Map.of("dependency", "dependencies", "repository", "repositories");
  private static final Map<String, String> REQUIRED =
      Map.of("modelVersion", "4.0.0", "groupId", "notebook", "artifactId", "cell", "version", "1");

  private PomFragments() {}

  public static String complete(String xml) throws IOException {
    if (xml.contains("</project>")) {
      return xml.strip();
    }
    Xpp3Dom project = new Xpp3Dom("project");
    try {
      for (Xpp3Dom piece :
          Xpp3DomBuilder.build(new StringReader("<p>" + xml + "</p>")).getChildren()) {
        String list = LISTS.get(piece.getName());
        if (list != null) {
          child(project, list).addChild(piece);
        } else if (LISTS.containsValue(piece.getName())) {
          for (Xpp3Dom item : piece.getChildren()) {
            child(project, piece.getName()).addChild(item);
          }
        } else {
          project.addChild(piece);
        }
      }
    } catch (XmlPullParserException e) {
      throw new SessionError("The POM is not well-formed XML: " + e.getMessage(), "");
    }
    REQUIRED.forEach(
        (name, value) -> {
          if (project.getChild(name) == null) {
            child(project, name).setValue(value);
          }
        });
    return project.toString();
  }

  private static Xpp3Dom child(Xpp3Dom parent, String name) {
    if (parent.getChild(name) == null) {
      parent.addChild(new Xpp3Dom(name));
    }
    return parent.getChild(name);
  }
}
