package dev.beamlab.kernel.notebook;

import dev.beamlab.bridge.Member;
import dev.beamlab.kernel.KernelLoader;
import dev.beamlab.views.Types;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.SourceCodeAnalysis.Documentation;

/**
 * Reads Javadoc with jshell's own reader and formatter. Neither has a public way in for sources
 * other than the JDK's.
 */
final class Javadocs {
  /** What fits JupyterLab's tooltip. */
  private static final int WIDTH = 76;

  private final JShell shell;
  private final Path kitSources;
  private final LibraryMagics libraries;
  private final List<Object> sources = new ArrayList<>();

  Javadocs(JShell shell, Path kit, LibraryMagics libraries) {
    this.shell = shell;
    this.kitSources = kit.resolveSibling(KernelLoader.DIRECTORY).resolve("sources");
    this.libraries = libraries;
  }

  /** A page for each thing that the end of {@code code} may mean: a name, or an open call. */
  List<String> atEndOf(String code) {
    SourceCodeAnalysis analysis = shell.sourceCodeAnalysis();
    if (sources.isEmpty()) {
      Object jdk = Member.call(analysis.getClass(), "findSources", analysis);
      sources.addAll((List<?>) Objects.requireNonNull(jdk));
      try (Stream<Path> ours = Files.list(kitSources)) {
        sources.addAll(ours.toList());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    Member.of(analysis.getClass(), "availableSources")
        .set(analysis, Stream.concat(sources.stream(), libraries.sources().stream()).toList());
    return analysis.documentation(code, code.length(), true).stream()
        .map(Javadocs::page)
        .distinct()
        .toList();
  }

  private static String page(Documentation found) {
    try {
      Class<?> formatter = Class.forName("jdk.internal.shellsupport.doc.JavadocFormatter");
      Object page =
          Member.call(
              formatter,
              "formatJavadoc",
              formatter.getConstructor(int.class, boolean.class).newInstance(WIDTH, false),
              Types.shorten(found.signature().replaceAll("@[\\w.]+ ", "")) + "\n",
              Objects.requireNonNullElse(found.javadoc(), ""));
      // It leaves a space after each piece of code.
      return String.valueOf(page).replaceAll("(?<=[\\w>)]) ([.,;]|'s)(?=\\s)", "$1").strip();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK has no Javadoc formatter.", e);
    }
  }
}
