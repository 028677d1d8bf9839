package dev.beamlab.kernel.notebook;

import dev.beamlab.session.Kit;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jshell.JShell;

/**
 * JShell compiles a call once just to learn whether it has a value. A call of a verb that has none
 * is spared that by going in as a block.
 */
final class VoidCalls {
  private static final Pattern CALL = Pattern.compile("(\\w+)\\(");

  /** For each verb, whether all its forms are void. */
  private static final Map<String, Boolean> VERBS =
      Pattern.compile("import static ([\\w.]+)\\.\\*;")
          .matcher(Kit.imports())
          .results()
          .flatMap(found -> methodsOf(found.group(1)))
          .filter(method -> Modifier.isStatic(method.getModifiers()))
          .collect(
              Collectors.toMap(
                  Method::getName,
                  method -> method.getReturnType() == void.class,
                  Boolean::logicalAnd));

  private VoidCalls() {}

  /** Whether a snippet calls such a verb, and no method of the user's could be meant. */
  static boolean isOne(String snippet, JShell shell) {
    Matcher call = CALL.matcher(snippet);
    return call.lookingAt()
        && snippet.endsWith(";")
        && VERBS.getOrDefault(call.group(1), false)
        && shell.methods().noneMatch(method -> method.name().equals(call.group(1)))
        && shell
            .imports()
            .noneMatch(each -> each.isStatic() && !each.fullname().startsWith("dev.beamlab."));
  }

  private static Stream<Method> methodsOf(String verbs) {
    try {
      return Stream.of(Class.forName(verbs).getMethods());
    } catch (ClassNotFoundException e) {
      throw new LinkageError(verbs, e);
    }
  }
}
