package dev.beamlab.code;

import java.io.File;
import java.security.CodeSource;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/**
 * Says which classes are the user's own: snippets, and those in a directory on the class path.
 * Their code is followed and their static state is watched. A jar is a library, and so is what Avro
 * or Protobuf generates.
 */
public final class UserCode {
  private static final ClassValue<Boolean> USERS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          if (Holders.isSnippet(type.getName())) {
            return true;
          } else if (type.getName().startsWith("dev.beamlab.") || isGenerated(type)) {
            return false;
          }
          CodeSource source = type.getProtectionDomain().getCodeSource();
          File entry = source == null ? null : FileUtils.toFile(source.getLocation());
          return entry != null && entry.isDirectory() && !Workspace.isClasses(entry);
        }
      };

  private UserCode() {}

  public static boolean is(Class<?> type) {
    return USERS.get(type);
  }

  /** The same by a class's name, with dots or slashes. */
  public static boolean is(String className, ClassLoader loader) {
    return Holders.isSnippet(className) || find(className, loader).filter(UserCode::is).isPresent();
  }

  /** Loads a class and does not initialize it; empty if there is none. */
  public static Optional<Class<?>> find(String className, ClassLoader loader) {
    try {
      return Optional.of(Class.forName(className.replace('/', '.'), false, loader));
    } catch (ClassNotFoundException | LinkageError absent) {
      return Optional.empty();
    }
  }

  private static boolean isGenerated(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    String from = parent == null ? "" : parent.getPackageName();
    return from.equals("com.google.protobuf") || from.equals("org.apache.avro.specific");
  }
}
