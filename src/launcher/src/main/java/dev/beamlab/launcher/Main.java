package dev.beamlab.launcher;

import dev.beamlab.kernel.KernelLoader;
import dev.beamlab.launcher.jupyter.KernelSpec;
import dev.beamlab.launcher.jupyter.Lab;
import dev.beamlab.launcher.kit.KitJar;
import dev.beamlab.launcher.shell.Shell;
import dev.beamlab.session.Kit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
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
    if (args.length == 0) {
      System.exit(main.call());
    } else if (args.length == 2 && args[0].equals(KernelSpec.COMMAND)) {
      System.exit(main.kernel(Path.of(args[1]), List.of()));
    }
    CommandLine parser = new CommandLine(main);
    for (String passing : List.of("lab", KernelSpec.COMMAND)) {
      CommandLine command = Objects.requireNonNull(parser.getSubcommands().get(passing));
      command.setUnmatchedOptionsArePositionalParams(true);
    }
    System.exit(parser.execute(args));
  }

  @Override
  public Integer call() throws Exception {
    return new Shell(KitJar.path()).open();
  }

  @Command(
      description =
          "Runs a .jsh script or an .ipynb notebook; stops at the first error with a non-zero exit.")
  int run(@Parameters(paramLabel = "FILE") Path file) throws Exception {
    if (!Files.isReadable(file) || Files.isDirectory(file)) {
      System.err.println("Cannot read " + file.toAbsolutePath() + ": it is not a readable file.");
      return 2;
    }
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".ipynb")
        ? KernelLoader.run(KitJar.path(), file)
        : new Shell(KitJar.path()).run(file);
  }

  @Command(description = "Opens JupyterLab on notebooks/, and sets it up first if there is none.")
  int lab(
      @Parameters(paramLabel = "OPTION", description = "Goes to Jupyter, as --no-browser does.")
          @Nullable List<String> options)
      throws InterruptedException {
    return new Lab(home()).open(options == null ? List.of() : options);
  }

  @Command(name = "install-kernel", description = "Installs the Jupyter kernel for this user.")
  int installKernel(
      @Option(
              names = "--prefix",
              paramLabel = "DIR",
              description = "Into DIR/share/jupyter instead.")
          @Nullable Path prefix) {
    return new KernelSpec(home()).install(prefix);
  }

  /** Some front ends add arguments of their own. */
  @Command(name = KernelSpec.COMMAND, hidden = true)
  int kernel(
      @Parameters(index = "0", paramLabel = "CONNECTION") Path connection,
      @Parameters(index = "1..*") @Nullable List<String> unused)
      throws Exception {
    return KernelLoader.serve(KitJar.path(), connection);
  }

  private static Path home() {
    return Path.of(System.getProperty("beamlab.home", "")).toAbsolutePath();
  }
}
