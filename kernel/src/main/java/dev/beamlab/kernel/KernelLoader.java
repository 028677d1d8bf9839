package dev.beamlab.kernel;

import dev.beamlab.evaluator.Evaluator;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/**
 * Loads the kernel beside the session, not beneath it. The protocol library and Maven's resolver
 * are on no class path that a cell or the shell sees.
 */
public final class KernelLoader extends URLClassLoader {
  /** The directory, beside the kit's jar, that holds {@code lib} and {@code sources}. */
  public static final String DIRECTORY = "jupyter";

  private static final String KERNEL = "dev.beamlab.kernel.";

  private static final String LIBRARIES = "dev.beamlab.evaluator.libraries.";

  static {
    registerAsParallelCapable();
  }

  private KernelLoader(URL[] jars) {
    super(jars, KernelLoader.class.getClassLoader());
  }

  /** Serves Jupyter on the ports in a connection file until told to stop. Returns the status. */
  public static int serve(Path kit, Path connection) throws Exception {
    return (Integer) call(KERNEL + "jupyter.Kernel", kit, connection);
  }

  /** Loads what a kernel's first cell does. Returns the status. */
  public static int rehearse(Path kit) throws Exception {
    return (Integer) call(KERNEL + "jupyter.KernelTrainingRun", kit);
  }

  /** Runs a notebook in the terminal up to its first error. Returns the status. */
  public static int run(Path kit, Path notebook) throws Exception {
    return (Integer) call(KERNEL + "files.NotebookRun", kit, notebook);
  }

  /** Runs a notebook in the terminal, a cell for each key press. Returns the status. */
  public static int step(Path kit, Path notebook) throws Exception {
    return (Integer) call(KERNEL + "files.NotebookSteps", kit, notebook);
  }

  /** Runs a notebook and, unless a cell fails, saves the outputs in it. Returns the status. */
  public static int save(Path kit, Path notebook) throws Exception {
    return (Integer) call(KERNEL + "files.NotebookSave", kit, notebook);
  }

  /** The jars that the kit lacks of these Maven artifacts, when they are resolved with its own. */
  public static List<Path> resolve(Path kit, List<String> artifacts) throws Exception {
    List<?> jars = (List<?>) call(LIBRARIES + "KitResolution", kit, artifacts);
    return jars.stream().map(Path.class::cast).toList();
  }

  /** The user's local Maven repository. */
  public static Path localRepository(Path kit) throws Exception {
    return (Path) call(LIBRARIES + "LocalRepository", kit);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!isOwn(name)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded == null ? findClass(name) : loaded;
    }
  }

  /** The parent would open every jar of the kit to learn that it lacks the protocol's classes. */
  private static boolean isOwn(String name) {
    return name.startsWith(KERNEL)
        ? !name.startsWith(KERNEL + "api.")
        : name.startsWith(LIBRARIES)
            || name.startsWith("zmq.")
            || name.startsWith("org.zeromq.")
            || name.startsWith("org.dflib.jjava.");
  }

  private static Object call(String program, Path kit, Object... others) throws Exception {
    Class<?> type = new KernelLoader(jars(kit)).loadClass(program);
    Object instance =
        type.getConstructors()[0].newInstance(
            Stream.concat(Stream.of(kit), Stream.of(others)).toArray());
    return ((Callable<?>) instance).call();
  }

  private static URL[] jars(Path kit) throws IOException {
    List<URL> jars = new ArrayList<>();
    jars.add(KernelLoader.class.getProtectionDomain().getCodeSource().getLocation());
    jars.add(Evaluator.class.getProtectionDomain().getCodeSource().getLocation());
    try (Stream<Path> files = Files.list(kit.resolveSibling(DIRECTORY).resolve("lib"))) {
      for (Path jar : files.sorted().toList()) {
        jars.add(jar.toUri().toURL());
      }
    }
    return jars.toArray(URL[]::new);
  }
}
