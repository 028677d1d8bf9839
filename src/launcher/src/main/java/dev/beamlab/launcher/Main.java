package dev.beamlab.launcher;

import dev.beamlab.launcher.kit.KitJar;
import dev.beamlab.launcher.shell.Shell;
import dev.beamlab.session.Kit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code ./beamlab}. */
@Command(
    name = "beamlab",
    description = "With no command, opens the shell, or runs what is piped in.",
    footer = "  bench  Times every workload beside its peers and prints the ratios.")
public final class Main implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  public static void main(String[] args) throws Exception {
    Kit.warmUp();
    Main main = new Main();
    // Building the parser takes a twentieth of the time to the first result.
    System.exit(args.length == 0 ? main.call() : new CommandLine(main).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    return new Shell(KitJar.path()).open();
  }

  @Command(description = "Runs a .jsh script; stops at the first error with a non-zero exit.")
  int run(@Parameters(paramLabel = "FILE") Path file) throws Exception {
    if (!Files.isReadable(file) || Files.isDirectory(file)) {
      System.err.println("Cannot read " + file.toAbsolutePath() + ": it is not a readable file.");
      return 2;
    }
    return new Shell(KitJar.path()).run(file);
  }
}
