package dev.beamlab.evaluator;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import org.apache.commons.lang3.function.Failable;

/**
 * Loads Maven's resolver, and our code that uses it, beside the session and not beneath it. The
 * resolver is on no class path that a snippet sees.
 */
public class ResolverLoader extends URLClassLoader {
  /** Adds artifacts, and all that they depend on, to a session. */
  public interface Adder {
    void add(List<String> coordinates);
  }

  /** The directory, beside the kit's jar, that holds the resolver's jars. */
  public static final String RESOLVER = "resolver";

  private static final String LIBRARIES = "dev.beamlab.evaluator.libraries.";

  static {
    registerAsParallelCapable();
  }

  private final Path kit;

  /**
   * @param kit the jar whose manifest lists the class path
   */
  protected ResolverLoader(Path kit) throws IOException {
    super(new URL[0], ResolverLoader.class.getClassLoader());
    this.kit = kit;
    add(ResolverLoader.class, kit.resolveSibling(RESOLVER));
  }

  /** The jars that the kit lacks of these Maven artifacts, when they are resolved with its own. */
  public static List<Path> resolve(Path kit, List<String> artifacts, List<String> exclusions)
      throws Exception {
    List<?> jars =
        (List<?>) new ResolverLoader(kit).call(LIBRARIES + "KitResolution", artifacts, exclusions);
    return jars.stream().map(Path.class::cast).toList();
  }

  /** What adds Maven artifacts to a session, and loads the resolver when it first does. */
  public static Adder adder(Path kit, JShell shell, Evaluator evaluator) {
    Supplier<?> adder =
        Suppliers.memoize(
            () ->
                Failable.call(
                    () ->
                        new ResolverLoader(kit)
                            .loadClass(LIBRARIES + "MavenArtifacts")
                            .getConstructors()[0]
                            .newInstance(kit, shell, evaluator)));
    return coordinates -> ((Adder) adder.get()).add(coordinates);
  }

  /** The user's local Maven repository. */
  public static Path localRepository(Path kit) throws Exception {
    return (Path) new ResolverLoader(kit).call(LIBRARIES + "LocalRepository");
  }

  /** Adds the jar that holds one of our classes, and the libraries in a directory. */
  protected final void add(Class<?> ours, Path libraries) throws IOException {
    addURL(ours.getProtectionDomain().getCodeSource().getLocation());
    try (Stream<Path> files = Files.list(libraries)) {
      for (Path jar : files.sorted().toList()) {
        addURL(jar.toUri().toURL());
      }
    }
  }

  /** Makes a {@link Callable} of this class from the kit and these arguments, and calls it. */
  protected final Object call(String program, Object... others) throws Exception {
    Object[] arguments = Stream.concat(Stream.of(kit), Stream.of(others)).toArray();
    return ((Callable<?>) loadClass(program).getConstructors()[0].newInstance(arguments)).call();
  }

  /** Whether to define this class here without asking the parent. */
  protected boolean isOwn(String name) {
    return name.startsWith(LIBRARIES);
  }

  @Override
  protected final Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!isOwn(name)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded == null ? findClass(name) : loaded;
    }
  }
}
