package dev.beamlab.evaluator;

import com.sun.tools.javac.api.JavacTaskPool;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import javax.tools.DiagnosticListener;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;

/**
 * Lets one javac both check snippets and compile them. JShell keeps one for each set of options,
 * and each would have to read the imports and every class that a snippet uses.
 */
final class SharedCompiler extends JavacTaskPool {
  private static final int KEPT = 5;
  private static final String CHECKING = "--should-stop=at=FLOW";
  private static final String COMPILING = "-parameters";

  SharedCompiler() {
    super(KEPT);
  }

  @Override
  public <Z> Z getTask(
      Writer out,
      JavaFileManager files,
      DiagnosticListener<? super JavaFileObject> listener,
      Iterable<String> given,
      Iterable<String> classes,
      Iterable<? extends JavaFileObject> units,
      Worker<Z> worker) {
    List<String> options = new ArrayList<>();
    given.forEach(options::add);
    if (options.removeAll(List.of(CHECKING, COMPILING))) {
      // A check ends after the flow analysis anyway, but must get that far in spite of errors.
      options.addAll(List.of("--should-stop=ifError=FLOW", COMPILING));
    }
    return super.getTask(out, files, listener, options, classes, units, worker);
  }
}
