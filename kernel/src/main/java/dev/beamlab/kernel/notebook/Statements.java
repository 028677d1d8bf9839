package dev.beamlab.kernel.notebook;

import java.util.ArrayList;
import java.util.List;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;

/**
 * A cell cut into the snippets that JShell takes one at a time.
 *
 * @param ending the state of the last; only that one can be unfinished
 */
record Statements(List<LocatedSource> snippets, Completeness ending) {
  static Statements of(LocatedSource java, SourceCodeAnalysis analysis) {
    List<LocatedSource> snippets = new ArrayList<>();
    Completeness ending = Completeness.EMPTY;
    for (LocatedSource rest = atCode(java); !rest.text().isEmpty(); ) {
      CompletionInfo next = analysis.analyzeCompletion(rest.text());
      if (next.completeness() == Completeness.EMPTY) {
        break;
      }
      ending = next.completeness();
      int length = rest.text().length() - (ending.isComplete() ? next.remaining().length() : 0);
      String source = ending.isComplete() ? next.source() : rest.text();
      if (!source.strip().equals(";")) {
        snippets.add(rest.at(0, source));
      }
      rest = atCode(rest.from(length));
    }
    return new Statements(snippets, ending);
  }

  /** JShell miscounts the lines of a snippet that starts with a line break. */
  private static LocatedSource atCode(LocatedSource passage) {
    return passage.from(passage.text().length() - passage.text().stripLeading().length());
  }
}
