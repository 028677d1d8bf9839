package dev.beamlab.session;

import dev.beamlab.bridge.Member;
import dev.beamlab.bridge.PrivateNames;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.runs.WarmUp;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.LoggerFactory;
import org.slf4j.simple.SimpleLogger;
import org.slf4j.simple.SimpleLoggerFactory;

/** Changes slf4j-simple's levels at any time; on its own it fixes each when the logger is made. */
final class Logging {
  private static final PrivateNames SIMPLE = new PrivateNames("org.slf4j.simple.SimpleLogger");
  private static final Member<Object> CONFIGURATION =
      SIMPLE.declare("", "SimpleLoggerConfiguration CONFIG_PARAMS");
  private static final Member<Integer> LEVEL = SIMPLE.declare("", "int currentLogLevel");
  private static final Member<Integer> DEFAULT_LEVEL =
      SIMPLE.declare("Configuration", "int defaultLogLevel");
  private static final Member<Map<?, ?>> LOGGERS =
      SIMPLE.declare("Factory", "ConcurrentMap loggerMap");

  /** In slf4j-simple's order: it numbers them in tens. */
  private static final List<String> LEVELS =
      List.of("TRACE", "DEBUG", "INFO", "WARN", "ERROR", "OFF");

  private static final String BEAM = "org.apache.beam.";

  /**
   * Pipeline warns of unstable names, which matter only when updating a live job, and every local
   * write warns that its temporary directory is empty. Flink warns of every long step name, and of
   * the tokens and log files that a local cluster has no use for. A failed submission is reported
   * once, as its error, and so is a failure of Kafka's client, which logs every try. KafkaIO warns
   * whenever a look ends. The session itself says when a read of a topic leaves its subscription.
   */
  private static final Map<String, String> QUIET =
      Map.ofEntries(
          Map.entry("org.apache.kafka.clients.NetworkClient", "OFF"),
          Map.entry(BEAM + "sdk.io.kafka.KafkaUnboundedReader", "ERROR"),
          Map.entry(BEAM + "sdk.Pipeline", "ERROR"),
          Map.entry(BEAM + "sdk.io.FileBasedSink", "ERROR"),
          Map.entry(BEAM + "sdk.io.gcp.pubsub.PubsubUnboundedSource", "ERROR"),
          Map.entry(BEAM + "runners.flink.FlinkRunner", "OFF"),
          Map.entry(BEAM + "runners.flink.FlinkExecutionEnvironments", "ERROR"),
          Map.entry(BEAM + "sdk.extensions.gcp.util.RetryHttpRequestInitializer", "ERROR"),
          Map.entry("org.apache.flink.metrics.MetricGroup", "ERROR"),
          Map.entry("org.apache.flink.runtime.security.token", "ERROR"),
          Map.entry("org.apache.flink.runtime.webmonitor.WebMonitorUtils", "ERROR"));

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
    DEFAULT_LEVEL.set(CONFIGURATION.get(null), number);
    loggers.values().forEach(logger -> LEVEL.set(logger, number));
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
                LEVEL.set(made, number);
              }
            });
  }

  private static Map<?, ?> loggers() {
    // Its log lines would only confuse.
    WarmUp.await();
    if (!(LoggerFactory.getILoggerFactory() instanceof SimpleLoggerFactory factory)) {
      throw new SessionError(
          "Another logging backend is first on the class path, so logLevel has no effect.",
          "Configure that backend, or leave it out.");
    }
    return LOGGERS.get(factory);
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
