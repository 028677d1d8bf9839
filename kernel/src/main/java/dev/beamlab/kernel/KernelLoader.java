package dev.beamlab.kernel;

import dev.beamlab.evaluator.ResolverLoader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Loads the kernel as Maven's resolver is loaded: no cell sees the protocol's library. */
public final class KernelLoader extends ResolverLoader {
  /** The directory, beside the kit's jar, that holds {@code lib} and {@code sources}. */
  public static final String DIRECTORY = "jupyter";

  private static final String KERNEL = "dev.beamlab.kernel.";

  static {
    registerAsParallelCapable();
  }

  private KernelLoader(Path kit) throws IOException {
    super(kit);
    add(KernelLoader.class, kit.resolveSibling(DIRECTORY).resolve("lib"));
  }

  /** Serves Jupyter on the ports in a connection file until told to stop. Returns the status. */
  public static int serve(Path kit, Path connection) throws Exception {
    return (Integer) new KernelLoader(kit).call(KERNEL + "jupyter.Kernel", connection);
  }

  /** Loads what a kernel's first cell does. Returns the status. */
  public static int rehearse(Path kit) throws Exception {
    return (Integer) new KernelLoader(kit).call(KERNEL + "jupyter.KernelTrainingRun");
  }

  /** Runs a notebook in the terminal, as {@code beamlab run} does. Returns the status. */
  public static int run(
      Path kit, Path notebook, boolean step, boolean save, Map<String, String> values)
      throws Exception {
    return (Integer)
        new KernelLoader(kit).call(KERNEL + "files.NotebookCommand", notebook, step, save, values);
  }

  /** The parent would open every jar of the kit to learn that it lacks the protocol's classes. */
  @Override
  protected boolean isOwn(String name) {
    return name.startsWith(KERNEL)
        ? !name.startsWith(KERNEL + "api.")
        : super.isOwn(name)
            || name.startsWith("zmq.")
            || name.startsWith("org.zeromq.")
            || name.startsWith("org.dflib.jjava.");
  }
}
