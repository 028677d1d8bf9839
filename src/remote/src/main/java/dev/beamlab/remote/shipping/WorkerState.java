package dev.beamlab.remote.shipping;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.util.Objects;
import org.apache.commons.io.input.ClassLoaderObjectInputStream;
import org.jspecify.annotations.Nullable;

/** Runs on a worker: a shipped class's initializer calls it to get a variable's value back. */
public final class WorkerState {
  private WorkerState() {}

  public static @Nullable Object read(Class<?> owner, String name) {
    ClassLoader loader = owner.getClassLoader();
    try (InputStream bytes =
            Objects.requireNonNull(loader.getResourceAsStream(entry(owner, name)));
        ObjectInputStream in = new ClassLoaderObjectInputStream(loader, bytes)) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("Cannot restore the session's variable " + name, e);
    }
  }

  static String entry(Class<?> owner, String name) {
    return owner.getName().replace('.', '/') + "." + name + ".value";
  }
}
