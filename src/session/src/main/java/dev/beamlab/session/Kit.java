package dev.beamlab.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.code.Holders;
import dev.beamlab.code.Workspace;
import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.JdkPackages;
import dev.beamlab.session.host.StockSnippets;
import dev.beamlab.session.host.TerminalScreen;
import dev.beamlab.session.runs.WarmUp;
import dev.beamlab.session.sql.SqlWarmUp;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Objects;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.util.ReleaseInfo;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** What every host starts a session with. */
@Internal
public final class Kit {
  private static boolean warm;

  private Kit() {}

  /** The import statements, a line each. */
  public static String imports() {
    return resource("imports.jsh");
  }

  /** Refuses a JDK whose classes ASM cannot read, since every snippet is read with it. */
  public static void requireReadableJdk() {
    int running = Runtime.version().feature();
    int newest = running;
    while (!isReadable(newest)) {
      newest--;
    }
    if (newest < running) {
      throw new SessionError(
          "Java "
              + running
              + " is too new: this beamlab reads classes up to Java "
              + newest
              + ", so start it on an older JDK.",
          "");
    }
  }

  private static boolean isReadable(int release) {
    ClassWriter empty = new ClassWriter(0);
    empty.visit(Opcodes.V17 - 17 + release, 0, "Empty", null, null, null);
    try {
      new ClassReader(empty.toByteArray());
      return true;
    } catch (IllegalArgumentException unsupported) {
      return false;
    }
  }

  public static String greeting() {
    return "beamlab: Apache Beam "
        + ReleaseInfo.getReleaseInfo().getSdkVersion()
        + " on Java "
        + Runtime.version().feature()
        + ". Type help() for the verbs, /help for jshell.";
  }

  /**
   * Quiets the log and loads Beam in the background, while the host is busy compiling. Only the
   * first call does so; the others wait until the log is ready.
   */
  public static synchronized void warmUp() {
    if (warm) {
      return;
    }
    warm = true;
    // slf4j hands out stand-in loggers to a thread that races its start.
    Logging.set("QUIET");
    JdkPackages.openIfNeeded();
    WarmUp.begin();
    SqlWarmUp.begin();
  }

  /** Starts the session from a snippet in stock jshell. Replaying that snippet does nothing. */
  public static void startInStockShell() {
    if (Session.isStarted()) {
      return;
    }
    warmUp();
    refuseExtras();
    Holders holders = new Holders(Holders.running().orElseThrow().getClassLoader());
    Workspace workspace = Workspace.on(System.getProperty("java.class.path")).orElseThrow();
    workspace.deleteOnExit();
    Session.start(holders, workspace, new TerminalScreen(), new StockSnippets(holders));
    System.out.println(greeting());
  }

  /** A stock host's class path is its own, so there an extra must be named at the start. */
  static void refuseExtras() {
    OptionalJar.loadWith(
        jar -> {
          String name = jar.name().toLowerCase(Locale.ROOT);
          String names = jar == OptionalJar.JDBC ? "jdbc,postgresql,sqlite" : name;
          String had = System.getenv().getOrDefault("BEAMLAB_WITH", "");
          throw new SessionError(
              "This needs the extra "
                  + name
                  + ", which only beamlab's own shell and kernel load by themselves.",
              "Start this host with BEAMLAB_WITH="
                  + (had.isBlank() ? "" : had + ",")
                  + names
                  + " in its environment.");
        });
  }

  static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Kit.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
