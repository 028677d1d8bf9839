package dev.beamlab.export.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import dev.beamlab.code.source.SourceFile;
import dev.beamlab.export.rewrite.JobSource;
import dev.beamlab.export.select.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * The job's class, compiled with none of the session's jars.
 *
 * @param source as the project will have it: with only the imports that it uses
 * @param classes the top-level classes that it names
 * @param release the oldest Java that it compiles for
 */
public record CompiledJob(String source, Set<String> classes, int release) {
  private static final int USUAL_RELEASE = 17;

  /** Compiles the draft into a directory, and refuses with the compiler's words if it cannot. */
  static CompiledJob of(String name, String draft, List<Path> classPath, Path output)
      throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    String problem = "";
    int running = Runtime.version().feature();
    for (int release : new TreeSet<>(List.of(USUAL_RELEASE, Math.min(21, running), running))) {
      try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
        files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
        files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(output));
        DiagnosticCollector<JavaFileObject> messages = new DiagnosticCollector<>();
        List<String> options =
            List.of("-proc:none", "-nowarn", "-parameters", "--release", "" + release);
        List<SourceFile> source = List.of(new SourceFile(name, draft));
        JavacTask task = (JavacTask) javac.getTask(null, files, messages, options, null, source);
        CompilationUnitTree unit = task.parse().iterator().next();
        task.analyze();
        problem = firstError(messages, draft);
        if (problem.isEmpty()) {
          ImportList imports = new ImportList(Trees.instance(task), unit);
          String tidy = imports.applyTo(draft);
          task.generate();
          problem = firstError(messages, draft);
          if (problem.isEmpty()) {
            return new CompiledJob(withoutProbes(tidy), imports.classes(), release);
          }
        }
      }
    }
    throw Refusal.of(
        "the job does not compile outside the session.\n" + problem,
        "Re-run any step whose classes or methods have changed, and use nothing that only a session has.");
  }

  private static String withoutProbes(String source) {
    return source.replaceAll("(?m)^" + Pattern.quote(JobSource.PROBE) + ".*\n", "");
  }

  private static String firstError(DiagnosticCollector<JavaFileObject> messages, String draft) {
    for (Diagnostic<?> error : messages.getDiagnostics()) {
      if (error.getKind() == Diagnostic.Kind.ERROR) {
        String what = error.getMessage(Locale.ROOT).replaceAll("\\s*\n\\s*location:.*", "");
        Stream<String> from = draft.lines().skip(Math.max(0, error.getLineNumber() - 1));
        return what.indent(2) + "  in: " + Refusal.quote(from.findFirst().orElse(""));
      }
    }
    return "";
  }
}
