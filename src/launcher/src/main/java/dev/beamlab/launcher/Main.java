package dev.beamlab.launcher;

import dev.beamlab.code.Workspace;
import dev.beamlab.kernel.KernelLoader;
import dev.beamlab.launcher.dist.Archive;
import dev.beamlab.launcher.dist.Copies;
import dev.beamlab.launcher.jupyter.KernelSpec;
import dev.beamlab.launcher.jupyter.Lab;
import dev.beamlab.launcher.kit.Extras;
import dev.beamlab.launcher.kit.KitJar;
import dev.beamlab.launcher.kit.NotebookFiles;
import dev.beamlab.launcher.shell.Shell;
import dev.beamlab.remote.LocalFlink;
import dev.beamlab.session.Kit;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.text.Text;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    footer = "  bench           Times every workload beside its peers and prints the ratios.")
public final class Main implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Option(
      names = "--with",
      paramLabel = "EXTRAS",
      scope = CommandLine.ScopeType.INHERIT,
      description = "Adds extras, such as flink, to the session, as BEAMLAB_WITH does.")
  void with(String names) {
    with += "," + names;
  }

  private String with = "";
  private List<String> arguments = List.of();

  public static void main(String[] args) throws Exception {
    try {
      System.exit(execute(args));
    } catch (Exception e) {
      System.exit(explain(e));
    }
  }

  private static int execute(String[] args) throws Exception {
    Kit.requireReadableJdk();
    Main main = new Main();
    // Building the parser takes a twentieth of the time to the first result.
    if (args.length == 0) {
      return main.call();
    } else if (args.length == 2 && args[0].equals(KernelSpec.COMMAND)) {
      return main.kernel(Path.of(args[1]), List.of());
    } else if (args[0].equals("bench")) {
      return Child.bench(home(), List.of(args).subList(1, args.length));
    }
    main.arguments = List.of(args);
    CommandLine parser = new CommandLine(main);
    for (String passing : List.of("lab", KernelSpec.COMMAND)) {
      CommandLine command = Objects.requireNonNull(parser.getSubcommands().get(passing));
      command.setUnmatchedOptionsArePositionalParams(true);
    }
    parser.setOverwrittenOptionsAllowed(true);
    parser.setAllowSubcommandsAsOptionParameters(true);
    parser.setExecutionExceptionHandler((failure, command, parsed) -> explain(failure));
    return parser.execute(args);
  }

  /** Prints what the user can put right, and returns the exit status. */
  private static int explain(Exception failure) throws Exception {
    if (!(failure instanceof SessionError || failure instanceof IOException)) {
      throw failure;
    }
    // The message of a FileSystemException is only a path.
    boolean worded = !(failure instanceof FileSystemException);
    System.err.println("beamlab: " + (worded ? failure.getMessage() : failure));
    return 2;
  }

  @Override
  public Integer call() throws Exception {
    return new Shell(session()).open();
  }

  @Command(
      description =
          "Runs a .jsh script or an .ipynb notebook; stops at the first error with a non-zero exit.")
  int run(
      @Option(names = "--step", description = "Presents a notebook, a cell for each key press.")
          boolean step,
      @Option(names = "--save", description = "Saves a notebook's new outputs in it.") boolean save,
      @Option(
              names = "--set",
              paramLabel = "NAME=VALUE",
              description = "Gives this value to a variable that is declared with a literal.")
          @Nullable Map<String, String> set,
      @Parameters(paramLabel = "FILE") Path file)
      throws Exception {
    Map<String, String> values = set == null ? Map.of() : set;
    if (!Files.isReadable(file) || Files.isDirectory(file)) {
      System.err.println("Cannot read " + file.toAbsolutePath() + ": it is not a readable file.");
      return 2;
    }
    boolean notebook = file.toString().toLowerCase(Locale.ROOT).endsWith(".ipynb");
    if ((step && save) || ((step || save) && !notebook)) {
      System.err.println("Give either --step or --save, and an .ipynb file.");
      return 2;
    } else if (save && !values.isEmpty()) {
      System.err.println("--save would keep outputs that the code does not give. Leave out --set.");
      return 2;
    } else if (!notebook) {
      return new Shell(session()).run(file, values);
    }
    // As in Jupyter, a notebook's paths start from its own folder.
    Path whole = file.toAbsolutePath();
    if (!Files.isSameFile(whole.resolveSibling(""), Path.of(""))) {
      return Child.beamlabIn(
          whole.resolveSibling(""),
          arguments.stream().map(a -> Path.of(a).equals(file) ? whole.toString() : a).toList());
    }
    with(NotebookFiles.extrasNamedIn(file));
    return KernelLoader.run(session(), file, step, save, values);
  }

  @Command(description = "Opens JupyterLab on the course, and sets it up first if there is none.")
  int lab(
      @Parameters(paramLabel = "OPTION", description = "Goes to Jupyter, as --no-browser does.")
          @Nullable List<String> options)
      throws IOException, InterruptedException {
    return new Lab(home(), courseExtras()).open(options == null ? List.of() : options);
  }

  @Command(name = "install-kernel", description = "Installs the Jupyter kernel for this user.")
  int installKernel(
      @Option(
              names = "--prefix",
              paramLabel = "DIR",
              description = "Into DIR/share/jupyter instead.")
          @Nullable Path prefix)
      throws IOException, InterruptedException {
    return new KernelSpec(home(), extras()).install(prefix);
  }

  /** Some front ends add arguments of their own. */
  @Command(name = KernelSpec.COMMAND, hidden = true)
  int kernel(
      @Parameters(index = "0", paramLabel = "CONNECTION") Path connection,
      @Parameters(index = "1..*") @Nullable List<String> unused)
      throws Exception {
    return KernelLoader.serve(session(), connection);
  }

  @Command(
      name = "install-library",
      description = "Puts beamlab-library, with its sources and Javadoc, in your Maven repository.")
  int installLibrary(
      @Option(names = "--repository", paramLabel = "DIR", description = "Into DIR instead.")
          @Nullable Path repository)
      throws Exception {
    new Copies(home()).installLibrary(repository);
    return 0;
  }

  @Command(name = "package", description = "Writes a zip that runs offline with only a JDK.")
  int archive(
      @Parameters(paramLabel = "DIR", arity = "0..1", description = "Where; by default target/.")
          @Nullable Path directory)
      throws Exception {
    Path target = directory == null ? home().resolve("target") : directory;
    System.out.println("Wrote " + new Archive(home()).write(target));
    return 0;
  }

  @Command(description = "Runs a Flink cluster on this machine, until Ctrl-C.")
  int flink(
      @Option(
              names = "--port",
              defaultValue = "8081",
              paramLabel = "PORT",
              description = "That of its console; 8081 by default, 0 for any.")
          int port,
      @Option(
              names = "--task-managers",
              defaultValue = "2",
              paramLabel = "N",
              description = "2 by default, with two slots each.")
          int taskManagers)
      throws IOException, InterruptedException {
    Extras.requested(with + ",flink").register();
    Workspace workspace = Workspace.create(KitJar.path());
    workspace.deleteOnExit();
    try (LocalFlink cluster =
        LocalFlink.start(
            workspace, taskManagers, port, line -> System.out.println(Text.safe(line)))) {
      System.out.println(cluster + "\nIts logs are in " + cluster.logs() + ". Ctrl-C ends it.");
      System.out.println(
          "In ./beamlab --with flink:  submit(output, \""
              + String.join("\", \"", cluster.args())
              + "\")");
      System.out.println(
          "From a project of yours:    --flinkMaster="
              + cluster.master()
              + " --flinkConfDir="
              + cluster.clientConfiguration());
      cluster.await();
    }
    return 0;
  }

  /** For the class-data archive: the shell on its input, then the kernel. */
  @Command(hidden = true)
  int rehearse() throws Exception {
    int shell = call();
    return shell != 0 ? shell : KernelLoader.rehearse(session());
  }

  @Command(description = "Only builds, and fetches the extras.")
  int build() throws IOException, InterruptedException {
    extras();
    return 0;
  }

  /** Those asked for, fetched now: Jupyter would not wait for a kernel that does so. */
  private Extras extras() throws IOException, InterruptedException {
    Extras extras = Extras.requested(with);
    extras.fetch();
    return extras;
  }

  /** The last lessons need Flink, unless the user has chosen. */
  private Extras courseExtras() throws IOException, InterruptedException {
    if (!with.isEmpty() || System.getenv(Extras.VARIABLE) != null) {
      return extras();
    }
    try {
      Extras.FLINK.fetch();
      return Extras.FLINK;
    } catch (SessionError e) {
      System.err.println(e.getMessage() + "\nGoing on without.");
      return extras();
    }
  }

  /** Starts loading Beam, with the extras, and returns the jar that lists the session's. */
  private Path session() throws IOException, InterruptedException {
    // The JVM starts on the plain kit, so that one class-data archive serves every combination.
    Extras.requested(with).load();
    new Thread(Kit::warmUp, "beamlab-log").start();
    return KitJar.path();
  }

  private static Path home() {
    return Path.of(System.getProperty("beamlab.home", "")).toAbsolutePath();
  }
}
