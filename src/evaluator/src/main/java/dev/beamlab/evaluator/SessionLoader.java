package dev.beamlab.evaluator;

import dev.beamlab.bridge.Overlay;
import dev.beamlab.code.MemoryUrl;
import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.jshell.execution.LoaderDelegate;
import jdk.jshell.spi.ExecutionControl.ClassBytecodes;
import jdk.jshell.spi.ExecutionControl.ClassInstallException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Defines the session's classes with their guards, and serves their bytes as compiled. */
final class SessionLoader extends URLClassLoader {
  private final Map<String, byte[]> compiled = new ConcurrentHashMap<>();

  /** Only asked whether it has a class; this loader defines it. */
  private volatile URLClassLoader preferred = new URLClassLoader(new URL[0], null);

  SessionLoader(ClassLoader parent) {
    super(new URL[0], parent);
  }

  /** This loader as jshell's execution control sees it. */
  LoaderDelegate delegate() {
    return new LoaderDelegate() {
      @Override
      public void load(ClassBytecodes[] classes) throws ClassInstallException {
        classesRedefined(classes);
        boolean[] loaded = new boolean[classes.length];
        try {
          for (int i = 0; i < classes.length; i++) {
            findClass(classes[i].name());
            loaded[i] = true;
          }
        } catch (ClassNotFoundException | LinkageError e) {
          throw new ClassInstallException(e.toString(), loaded);
        }
      }

      @Override
      public void classesRedefined(ClassBytecodes[] classes) {
        for (ClassBytecodes type : classes) {
          compiled.put(resource(type.name()), type.bytecodes());
        }
      }

      @Override
      public void addToClasspath(String path) {
        add(path);
      }

      @Override
      public Class<?> findClass(String name) throws ClassNotFoundException {
        return loadClass(name);
      }
    };
  }

  void add(String classPath) {
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      addURL(url(new File(entry)));
    }
  }

  /** Looks in these entries before the parent. */
  void prefer(List<Path> entries) {
    List<URL> urls = new ArrayList<>(List.of(preferred.getURLs()));
    entries.forEach(entry -> urls.add(url(entry.toFile())));
    urls.forEach(this::addURL);
    preferred = new URLClassLoader(urls.toArray(URL[]::new), null);
  }

  byte @Nullable [] bytes(String className) {
    return compiled.get(resource(className));
  }

  /** A session's own classes come first, which saves a search of every jar. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    byte[] bytes = bytes(name);
    if (bytes == null && preferred.findResource(resource(name)) == null) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      if (bytes == null) {
        return findClass(name);
      }
      byte[] guarded = StopChecks.weave(bytes);
      return defineClass(name, guarded, 0, guarded.length);
    }
  }

  /** An added jar gets the patches that the overlay would have given it. */
  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    URL original = Overlay.patches(name) ? findResource(resource(name)) : null;
    if (original == null) {
      return super.findClass(name);
    }
    try {
      byte[] patched = Overlay.ofClass(IOUtils.toByteArray(original));
      return defineClass(name, patched, 0, patched.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL own = preferred.findResource(name);
    return own == null ? super.getResource(name) : own;
  }

  @Override
  public @Nullable URL findResource(String name) {
    byte[] bytes = compiled.get(name);
    return bytes == null ? super.findResource(name) : MemoryUrl.of(name, bytes);
  }

  private static URL url(File entry) {
    try {
      return entry.toURI().toURL();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(entry + " cannot be on a class path", e);
    }
  }

  private static String resource(String className) {
    return className.replace('.', '/') + ".class";
  }
}
