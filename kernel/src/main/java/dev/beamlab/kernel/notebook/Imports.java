package dev.beamlab.kernel.notebook;

import dev.beamlab.kernel.api.NotebookVerbs;
import dev.beamlab.session.Kit;
import java.util.HashMap;
import java.util.Map;
import jdk.jshell.JShell;

/**
 * The kit's imports. JShell compiles once for each, but takes several as one, so those of whole
 * packages go in together. That of a single class must stay apart, for the user to be able to
 * replace it, and so waits until its name is first typed.
 */
final class Imports {
  private final JShell shell;
  private final Map<String, String> waiting = new HashMap<>();

  Imports(JShell shell) {
    this.shell = shell;
    start();
  }

  /** Imports the packages, and holds back the classes, as in a new session. */
  void start() {
    // The first names the snippet, so it is one that nobody would type again.
    StringBuilder packages =
        new StringBuilder(
            "import static " + NotebookVerbs.class.getName() + ".*; import java.util.prefs.*;");
    for (String line : Kit.imports().lines().toList()) {
      if (line.endsWith("*;")) {
        packages.append(line);
      } else {
        waiting.put(line.substring(line.lastIndexOf('.') + 1).replace(";", ""), line);
      }
    }
    shell.eval(packages.toString());
  }

  /** Makes those that this source may need. */
  void provideFor(String source) {
    waiting.keySet().stream()
        .filter(source::contains)
        .toList()
        .forEach(name -> shell.eval(waiting.remove(name)));
  }

  void provideAll() {
    waiting.values().forEach(shell::eval);
    waiting.clear();
  }
}
