package dev.beamlab.session.host;

import dev.beamlab.code.RawObjects;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.List;

/** The JDK's packages that Flink reads by reflection, and that its own scripts open. */
public final class JdkPackages {
  /** All in {@code java.base}. */
  public static final List<String> FLINK =
      List.of(
          "java.io",
          "java.lang",
          "java.lang.reflect",
          "java.net",
          "java.nio",
          "java.text",
          "java.time",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "java.util.concurrent.locks",
          "sun.net.util",
          "sun.nio.ch");

  private JdkPackages() {}

  /** Does what {@code --add-opens} does, in a session that has Flink. */
  public static void openIfNeeded() {
    if (JdkPackages.class.getResource("/org/apache/beam/runners/flink/FlinkRunner.class") == null) {
      return;
    }
    try {
      MethodHandle open =
          RawObjects.jdkMethod(
              Module.class,
              "implAddOpensToAllUnnamed",
              MethodType.methodType(void.class, String.class));
      for (String name : FLINK) {
        open.invoke(Object.class.getModule(), name);
      }
    } catch (Throwable e) {
      System.err.println(
          "This JDK did not open its packages to Flink ("
              + e
              + "). Start it with --add-opens=java.base/PACKAGE=ALL-UNNAMED for each of "
              + FLINK);
    }
  }
}
