package dev.beamlab.evaluator;

import com.sun.tools.javac.file.CacheFSInfo;
import com.sun.tools.javac.file.JavacFileManager;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.Log;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;

/**
 * javac's file manager, but it lists jars through {@link JarClasses}. Its own way is to mount each
 * as a file system and walk it, which for the kit takes as long as compiling a first cell.
 */
final class QuickFiles extends JavacFileManager {
  /** One entry of the class path. */
  private interface Entry {
    Iterable<JavaFileObject> list(String packageName, Set<JavaFileObject.Kind> kinds)
        throws IOException;
  }

  private final Map<Path, Entry> entries = new HashMap<>();
  private final Runnable onEachTask;

  /** Each task of javac's hands over {@link QuickStart#compilerOption}, and so runs this. */
  QuickFiles(Runnable onEachTask) {
    super(context(), true, null);
    this.onEachTask = onEachTask;
  }

  private static Context context() {
    Context context = new Context();
    CacheFSInfo.preRegister(context);
    // It would complain of a bad jar several times for each snippet.
    context.put(Log.errKey, new PrintWriter(Writer.nullWriter()));
    return context;
  }

  @Override
  public boolean handleOption(String option, Iterator<String> values) {
    onEachTask.run();
    return super.handleOption(option, values);
  }

  @Override
  public Iterable<JavaFileObject> list(
      Location location, String name, Set<JavaFileObject.Kind> kinds, boolean recurse)
      throws IOException {
    if (location != StandardLocation.CLASS_PATH
        || recurse
        || !kinds.contains(JavaFileObject.Kind.CLASS)) {
      return super.list(location, name, kinds, recurse);
    }
    List<JavaFileObject> found = new ArrayList<>();
    for (Path path : getLocationAsPaths(location)) {
      Entry entry = entries.get(path);
      if (entry == null) {
        entry = open(path);
        entries.put(path, entry);
      }
      entry.list(name, kinds).forEach(found::add);
    }
    return found;
  }

  private Entry open(Path path) throws IOException {
    if (!path.toString().endsWith(".jar") || !Files.isRegularFile(path)) {
      // A location that holds this one entry, for javac to list by itself.
      Location alone = StandardLocation.locationFor("ENTRY_" + entries.size());
      setLocationFromPaths(alone, List.of(path));
      return (name, kinds) -> super.list(alone, name, kinds, false);
    }
    try {
      JarClasses jar = new JarClasses(path);
      return (name, kinds) -> jar.list(name);
    } catch (IOException e) {
      // Otherwise no snippet would compile, and jshell's tool would die of it.
      System.err.println(path + " is left out, because it is not a jar: " + e.getMessage() + ".");
      return (name, kinds) -> List.of();
    }
  }

  @Override
  public String inferBinaryName(Location location, JavaFileObject file) {
    return file instanceof JarClasses.ClassFile listed
        ? listed.binaryName()
        : super.inferBinaryName(location, file);
  }
}
