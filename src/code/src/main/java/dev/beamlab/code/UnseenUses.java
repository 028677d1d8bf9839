package dev.beamlab.code;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ClassUtils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What the JVM or a library may use of one of the user's classes, though no code of theirs does.
 */
final class UnseenUses {
  /** The hooks of serialization, of enums, of parsers and of coders. */
  private static final Set<String> CALLED_BY_NAME =
      Set.of(
          "readObject",
          "writeObject",
          "readResolve",
          "writeReplace",
          "values",
          "valueOf",
          "fromString",
          "getCoderProvider");

  private static final Pattern TYPE_NAME = Pattern.compile("L([^;<]+)[;<]");

  private UnseenUses() {}

  /** Its supertypes, what a coder makes for its fields, and what its annotations name. */
  static List<String> classes(ClassNode type) {
    List<String> names = new ArrayList<>(type.interfaces);
    names.add(type.superName);
    names.addAll(Objects.requireNonNullElse(type.permittedSubclasses, List.of()));
    addNamed(type.visibleAnnotations, names);
    type.methods.forEach(method -> addNamed(method.visibleAnnotations, names));
    for (FieldNode field : type.fields) {
      addNamed(field.visibleAnnotations, names);
      if ((field.access & Opcodes.ACC_STATIC) == 0) {
        String declared = Objects.requireNonNullElse(field.signature, field.desc);
        TYPE_NAME.matcher(declared).results().forEach(found -> names.add(found.group(1)));
      }
    }
    return names;
  }

  static boolean isCalled(MethodNode method, Class<?> type) {
    int parameters = Type.getArgumentCount(method.desc);
    if (method.name.equals("<init>")) {
      // A coder makes an element so. What extends a library's class, as a DoFn does, is made once.
      Class<?> parent = type.getSuperclass();
      return type.isRecord()
          || (parameters == 0 && (parent == Object.class || UserCode.is(parent)));
    } else if (method.visibleAnnotations != null || CALLED_BY_NAME.contains(method.name)) {
      return true;
    } else if ((method.access & (Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE)) != 0) {
      return false;
    }
    // Schemas and JSON mappers go by the conventions of records and JavaBeans.
    boolean accessor =
        parameters == 0
            ? type.isRecord() || method.name.startsWith("get") || method.name.startsWith("is")
            : parameters == 1 && method.name.startsWith("set");
    return accessor
        || libraryParents(type).stream()
            .flatMap(parent -> List.of(parent.getDeclaredMethods()).stream())
            .map(Method::getName)
            .anyMatch(method.name::equals);
  }

  /** Whether a class is a DoFn or the like, whose methods only a runner calls. */
  static boolean isForRunners(Class<?> type) {
    return libraryParents(type).stream()
        .anyMatch(each -> each.getName().startsWith("org.apache.beam."));
  }

  private static List<Class<?>> libraryParents(Class<?> type) {
    List<Class<?>> parents = new ArrayList<>(ClassUtils.getAllSuperclasses(type));
    parents.addAll(ClassUtils.getAllInterfaces(type));
    parents.removeIf(UserCode::is);
    return parents;
  }

  private static void addNamed(@Nullable Object value, List<String> names) {
    if (value instanceof Type type) {
      names.add(type.getInternalName());
    } else if (value instanceof AnnotationNode annotation) {
      addNamed(annotation.values, names);
    } else if (value instanceof List<?> values) {
      values.forEach(each -> addNamed(each, names));
    }
  }
}
