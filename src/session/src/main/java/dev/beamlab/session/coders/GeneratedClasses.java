package dev.beamlab.session.coders;

import java.util.List;
import java.util.stream.Collectors;

/**
 * The classes made for some schema files.
 *
 * @param isNewVersion whether their usual names were taken by a different definition
 */
public record GeneratedClasses(List<Class<?>> types, boolean isNewVersion) {
  /** The package of all code typed in a session; its classes need no import. */
  static final String SESSION_PACKAGE = "REPL";

  /** Tells the user what to type next. */
  @Override
  public String toString() {
    List<Class<?>> ready = types.stream().filter(GeneratedClasses::needsNoImport).toList();
    StringBuilder text = new StringBuilder();
    if (isNewVersion) {
      text.append("Java cannot replace a loaded class, so this version has a package of its own.\n")
          .append("Values made earlier keep the old class.\n");
    }
    if (!ready.isEmpty()) {
      text.append(
          ready.stream()
              .map(Class::getSimpleName)
              .collect(Collectors.joining(", ", "Ready to use: ", "\n")));
    }
    if (ready.size() < types.size()) {
      text.append("Ready to import:\n");
      types.stream()
          .filter(type -> !needsNoImport(type))
          .forEach(type -> text.append("  import ").append(type.getCanonicalName()).append(";\n"));
    }
    return text.toString().strip();
  }

  private static boolean needsNoImport(Class<?> type) {
    return type.getPackageName().equals(SESSION_PACKAGE) && type.getEnclosingClass() == null;
  }
}
