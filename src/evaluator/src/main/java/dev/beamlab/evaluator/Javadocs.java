package dev.beamlab.evaluator;

import dev.beamlab.bridge.Member;
import dev.beamlab.bridge.PrivateNames;
import dev.beamlab.views.Types;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.SourceCodeAnalysis.Documentation;
import org.jspecify.annotations.Nullable;

/**
 * Reads Javadoc with jshell's own reader and formatter. Neither has a public way in for sources
 * other than the JDK's, so where their parts have moved, a page is only the signature.
 */
public final class Javadocs {
  private static final PrivateNames JDK = new PrivateNames("jdk.");
  private static final Member<List<Path>> FIND_SOURCES =
      JDK.declare("jshell.SourceCodeAnalysisImpl", "List findSources()");
  private static final Member<List<Path>> SOURCES =
      JDK.declare("jshell.SourceCodeAnalysisImpl", "List availableSources");
  private static final Member<Object> FORMATTER =
      JDK.declare("internal.shellsupport.doc.JavadocFormatter", "new(int, boolean)");
  private static final Member<String> FORMAT =
      JDK.declare(
          "internal.shellsupport.doc.JavadocFormatter", "String formatJavadoc(String, String)");

  /** What fits JupyterLab's tooltip. */
  private static final int WIDTH = 76;

  private final SourceCodeAnalysis analysis;
  private final Supplier<List<Path>> sources;
  private @Nullable List<Path> jdkSources;

  /**
   * @param sources gives today's jars and directories of source, other than the JDK's
   */
  public Javadocs(SourceCodeAnalysis analysis, Supplier<List<Path>> sources) {
    this.analysis = analysis;
    this.sources = sources;
  }

  /** A page for each thing that the end of {@code code} may mean: a name, or an open call. */
  public List<String> atEndOf(String code) {
    boolean whole = JDK.allExist();
    if (whole) {
      if (jdkSources == null) {
        jdkSources = FIND_SOURCES.get(analysis);
      }
      SOURCES.set(analysis, Stream.concat(jdkSources.stream(), sources.get().stream()).toList());
    }
    return analysis.documentation(code, code.length(), whole).stream()
        .map(found -> whole ? page(found) : signature(found))
        .distinct()
        .toList();
  }

  private static String signature(Documentation found) {
    return Types.shorten(found.signature().replaceAll("@[\\w.]+ ", ""));
  }

  private static String page(Documentation found) {
    String javadoc = Objects.requireNonNullElse(found.javadoc(), "");
    String page = FORMAT.get(FORMATTER.get(null, WIDTH, false), signature(found) + "\n", javadoc);
    // It leaves a space after each piece of code.
    return page.replaceAll("(?<=[\\w>)]) ([.,;]|'s)(?=\\s)", "$1").strip();
  }
}
