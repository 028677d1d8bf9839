package dev.beamlab.code;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Objects;

/**
 * Loads the user's classes again, so that their static fields are as a new JVM would have them.
 * Libraries and the session's variables are shared with the session.
 */
public final class FreshLoader extends URLClassLoader {
  /**
   * @param entries further classes, which the session does not have
   */
  public FreshLoader(Holders holders, List<URL> entries) {
    super(entries.toArray(URL[]::new), holders.loader());
  }

  /** The same field in this loader's copy of its class. */
  public Field copyOf(Field field) throws ReflectiveOperationException {
    Field copy = loadClass(field.getDeclaringClass().getName()).getDeclaredField(field.getName());
    copy.setAccessible(true);
    return copy;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> type = super.loadClass(name, resolve);
      if (type.getClassLoader() == this
          || !UserCode.is(type)
          || (Holders.isHolder(name) && Holders.variable(type).isPresent())) {
        return type;
      }
      try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
        byte[] bytes = Objects.requireNonNull(in).readAllBytes();
        return defineClass(name, bytes, 0, bytes.length, type.getProtectionDomain());
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
