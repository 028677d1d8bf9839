package dev.beamlab.evaluator.libraries;

import dev.beamlab.code.ClassPath;
import dev.beamlab.code.Workspace;
import dev.beamlab.evaluator.CompilerSetup;
import dev.beamlab.evaluator.Evaluator;
import dev.beamlab.session.errors.SessionError;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import jdk.jshell.JShell;

/** Adds to the session's {@link ClassPath}, for the compiler and the loader alike. */
public final class ClassPathEditor {
  /** Beam takes and returns these types, so a cell must use the same classes that Beam does. */
  private static final List<String> SHARED =
      List.of(
          "dev/beamlab/",
          "org/apache/beam/",
          "org/apache/avro/",
          "org/joda/time/",
          "org/slf4j/",
          "org/hamcrest/",
          "com/fasterxml/jackson/",
          "com/google/protobuf/",
          "com/google/api/",
          "com/google/auth/",
          "com/google/cloud/",
          "io/grpc/");

  private final Path kit;
  private final ClassPath classPath;
  private final JShell shell;
  private final Evaluator evaluator;

  private List<Path> revealed = List.of();

  public ClassPathEditor(Path kit, ClassPath classPath, JShell shell, Evaluator evaluator) {
    this.kit = kit;
    this.classPath = classPath;
    this.shell = shell;
    this.evaluator = evaluator;
  }

  /** The names of the files in a jar or directory, with forward slashes. */
  public static List<String> files(Path entry) throws IOException {
    if (Files.isDirectory(entry)) {
      try (Stream<Path> files = Files.walk(entry)) {
        return files
            .map(file -> entry.relativize(file).toString().replace(File.separatorChar, '/'))
            .toList();
      }
    }
    try (ZipFile jar = new ZipFile(entry.toFile())) {
      return jar.stream().map(ZipEntry::getName).toList();
    } catch (ZipException e) {
      // One unreadable entry would make the compiler refuse every later cell.
      throw new SessionError(
          entry + " is not a jar: " + e.getMessage() + ".", "Nothing was added.");
    }
  }

  /**
   * For a quick start the compiler sees only the kit's usual jars. This shows it the rest, and says
   * whether that is news.
   */
  public boolean reveal() {
    // An extra's list leads to its overlay, which must come before its jars.
    List<Path> all = Stream.concat(Workspace.extras().stream(), kitJars().stream()).toList();
    List<Path> fresh = all.stream().filter(jar -> !revealed.contains(jar)).toList();
    if (fresh.isEmpty()) {
      return false;
    }
    revealed = all;
    CompilerSetup.reveal(shell, join(fresh));
    return true;
  }

  Path kit() {
    return kit;
  }

  List<Path> kitJars() {
    return classPath.workspace().jars();
  }

  /**
   * Adds entries, and returns those that come after the kit although it has classes of theirs.
   *
   * @param mayLead whether those that hold none of Beam's types come before the kit
   */
  public List<Path> add(List<Path> entries, boolean mayLead) throws IOException {
    List<Path> added = classPath.added();
    List<Path> fresh = entries.stream().distinct().filter(entry -> !added.contains(entry)).toList();
    List<Path> leading = new ArrayList<>();
    List<Path> hidden = new ArrayList<>();
    for (Path entry : fresh) {
      List<String> classes = files(entry).stream().filter(file -> file.endsWith(".class")).toList();
      List<String> shared =
          classes.stream().filter(file -> SHARED.stream().anyMatch(file::startsWith)).toList();
      boolean leads = mayLead && shared.isEmpty();
      if (leads && CompilerSetup.canPrepend()) {
        leading.add(entry);
      } else if ((leads ? classes : shared).stream().limit(20).anyMatch(ClassPathEditor::isInKit)) {
        hidden.add(entry);
      }
    }
    reveal();
    if (!leading.isEmpty()) {
      evaluator.prefer(leading);
      CompilerSetup.prepend(shell, join(leading));
    }
    if (!fresh.isEmpty()) {

      shell.addToClasspath(join(fresh));
    }
    return hidden;
  }

  private static boolean isInKit(String file) {
    return Evaluator.class.getClassLoader().getResource(file) != null;
  }

  private static String join(List<Path> entries) {
    return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }
}
