package dev.beamlab.examples;

import java.util.Optional;
import java.util.stream.Stream;
import org.apache.beam.sdk.options.ApplicationNameOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** Turns an example's arguments into validated options. */
final class CommandLine {
  private CommandLine() {}

  /** Empty after --help. */
  static <T extends PipelineOptions> Optional<T> parse(String[] args, Class<T> type) {
    if (printedHelp(args, type)) {
      return Optional.empty();
    }
    T options = PipelineOptionsFactory.fromArgs(args).withValidation().as(type);
    // Beam names a job after the class that made its options, which would be this one.
    ApplicationNameOptions names = options.as(ApplicationNameOptions.class);
    if (CommandLine.class.getSimpleName().equals(names.getAppName())) {
      names.setAppName(
          StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
              .getCallerClass()
              .getSimpleName());
    }
    return Optional.of(options);
  }

  /** Answers --help. Beam's own answer ends the JVM, which may be a session's. */
  static boolean printedHelp(String[] args, Class<? extends PipelineOptions> type) {
    boolean asked = Stream.of(args).anyMatch(arg -> arg.matches("--help(=.*)?"));
    if (asked) {
      PipelineOptionsFactory.printHelp(System.out, type);
    }
    return asked;
  }
}
