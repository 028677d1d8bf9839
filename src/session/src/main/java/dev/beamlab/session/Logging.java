package dev.beamlab.session;

import dev.beamlab.bridge.Member;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.runs.WarmUp;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.LoggerFactory;
import org.slf4j.simple.SimpleLogger;
import org.slf4j.simple.SimpleLoggerConfiguration;
import org.slf4j.simple.SimpleLoggerFactory;

/** Changes slf4j-simple's levels at any time; on its own it fixes each when the logger is made. */
final class Logging {
  /** In slf4j-simple's order: it numbers them in tens. */
  private static final List<String> LEVELS =
      List.of("TRACE", "DEBUG", "INFO", "WARN", "ERROR", "OFF");

  private static final String BEAM = "org.apache.beam.";

  /**
   * Pipeline warns of unstable names, which matter only when updating a live job, and every local
   * write warns that its temporary directory is empty. Flink warns of every long step name, and of
   * the tokens and log files that a local cluster has no use for. A failed submission is reported
   * once, as its error.
   */
  private static final Map<String, String> QUIET =
      Map.of(
          BEAM + "sdk.Pipeline",
          "ERROR",
          BEAM + "sdk.io.FileBasedSink",
          "ERROR",
          BEAM + "runners.flink.FlinkRunner",
          "OFF",
          BEAM + "runners.flink.FlinkExecutionEnvironments",
          "ERROR",
          BEAM + "sdk.extensions.gcp.util.RetryHttpRequestInitializer",
          "ERROR",
          "org.apache.flink.metrics.MetricGroup",
          "ERROR",
          "org.apache.flink.runtime.security.token",
          "ERROR",
          "org.apache.flink.runtime.webmonitor.WebMonitorUtils",
          "ERROR");

  /** The life of a pipeline: made, given steps and coders, run, and shut down. */
  private static final Map<String, String> TEACH =
      Map.of(
          BEAM + "sdk.Pipeline", "DEBUG",
          BEAM + "sdk.coders.CoderRegistry", "DEBUG",
          BEAM + "sdk.runners.TransformHierarchy", "DEBUG",
          BEAM + "runners.direct.ExecutorServiceParallelExecutor", "DEBUG");

  private Logging() {}

  /** Sets every logger, to a level or to the preset QUIET or TEACH. */
  static void set(String level) {
    String name = level.strip().toUpperCase(Locale.ROOT);
    Map<String, String> preset = name.equals("QUIET") ? QUIET : name.equals("TEACH") ? TEACH : null;
    int number = number(preset == null ? name : "WARN", ", or the presets QUIET and TEACH");
    Map<?, ?> loggers = loggers();
    System.getProperties()
        .keySet()
        .removeIf(key -> key.toString().startsWith(SimpleLogger.LOG_KEY_PREFIX));
    Object configuration = Member.of(SimpleLogger.class, "CONFIG_PARAMS").get(null, Object.class);
    Member.of(SimpleLoggerConfiguration.class, "defaultLogLevel").set(configuration, number);
    loggers.values().forEach(logger -> set(logger, number));
    if (preset != null) {
      QUIET.forEach(Logging::set);
      preset.forEach(Logging::set);
    }
  }

  /** Sets one logger, or all of a package. */
  static void set(String logger, String level) {
    int number = number(level.strip().toUpperCase(Locale.ROOT), "");
    String key = SimpleLogger.LOG_KEY_PREFIX + logger;
    System.getProperties().keySet().removeIf(other -> other.toString().startsWith(key + "."));
    System.setProperty(key, LEVELS.get(number / 10));
    loggers()
        .forEach(
            (name, made) -> {
              if ((name + ".").startsWith(logger + ".")) {
                set(made, number);
              }
            });
  }

  private static void set(Object logger, int level) {
    Member.of(SimpleLogger.class, "currentLogLevel").set(logger, level);
  }

  private static Map<?, ?> loggers() {
    // Its log lines would only confuse.
    WarmUp.await();
    if (!(LoggerFactory.getILoggerFactory() instanceof SimpleLoggerFactory factory)) {
      throw new SessionError(
          "Another logging backend is first on the class path, so logLevel has no effect.",
          "Configure that backend, or leave it out.");
    }
    return Member.of(SimpleLoggerFactory.class, "loggerMap").get(factory, Map.class);
  }

  private static int number(String level, String others) {
    if (!LEVELS.contains(level)) {
      throw new SessionError(
          "There is no log level \"" + level + "\".",
          "The levels are " + String.join(", ", LEVELS) + others + ".");
    }
    return 10 * LEVELS.indexOf(level);
  }
}
