package dev.beamlab.examples;

import java.util.Optional;
import java.util.stream.Stream;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** Turns an example's arguments into validated options. */
final class CommandLine {
  private CommandLine() {}

  /** Empty after --help. Beam's own answer to it ends the JVM, which may be a session's. */
  static <T extends PipelineOptions> Optional<T> parse(String[] args, Class<T> type) {
    if (Stream.of(args).anyMatch(arg -> arg.equals("--help") || arg.startsWith("--help="))) {
      PipelineOptionsFactory.printHelp(System.out, type);
      return Optional.empty();
    }
    return Optional.of(PipelineOptionsFactory.fromArgs(args).withValidation().as(type));
  }
}
