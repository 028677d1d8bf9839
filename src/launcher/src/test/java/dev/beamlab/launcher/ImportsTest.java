package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.session.Kit;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

class ImportsTest {
  @Test
  void noImportedNameIsAmbiguous() throws Exception {
    Map<String, List<String>> meanings = new HashMap<>();
    try (JavaFileManager files =
        ToolProvider.getSystemJavaCompiler().getStandardFileManager(null, null, null)) {
      for (String imported : Stream.concat(imports(), Stream.of("java.lang.*")).toList()) {
        if (imported.endsWith(".*") && !imported.startsWith("static ")) {
          String name = imported.substring(0, imported.length() - 2);
          var location =
              name.startsWith("java.")
                  ? files.getLocationForModule(StandardLocation.SYSTEM_MODULES, "java.base")
                  : StandardLocation.CLASS_PATH;
          for (var file : files.list(location, name, Set.of(JavaFileObject.Kind.CLASS), false)) {
            String type = files.inferBinaryName(location, file);
            if (!type.matches(".*[$-].*")) {
              meanings.computeIfAbsent(simple(type), n -> new ArrayList<>()).add(type);
            }
          }
        }
      }
    }
    assertThat(meanings).containsKeys("ParDo", "List", "Joins");
    imports().forEach(imported -> meanings.remove(simple(imported)));
    meanings
        .values()
        .removeIf(
            types ->
                types.size() < 2
                    || types.stream().distinct().filter(ImportsTest::isPublic).count() < 2);
    assertThat(meanings).isEmpty();
  }

  /** The names of the statically imported methods. */
  static Stream<String> verbs() {
    return imports()
        .filter(imported -> imported.startsWith("static "))
        .map(imported -> load(imported.replaceAll("static |\\.\\*", "")))
        .flatMap(verbs -> Arrays.stream(verbs.getMethods()))
        .filter(method -> Modifier.isStatic(method.getModifiers()))
        .map(Method::getName)
        .distinct();
  }

  private static Stream<String> imports() {
    return Kit.imports().lines().map(line -> line.replaceAll("^import |;$", ""));
  }

  private static boolean isPublic(String type) {
    return Modifier.isPublic(load(type).getModifiers());
  }

  private static Class<?> load(String type) {
    try {
      return Class.forName(type, false, ImportsTest.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  private static String simple(String type) {
    return type.substring(type.lastIndexOf('.') + 1);
  }
}
