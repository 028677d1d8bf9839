package dev.beamlab.evaluator;

import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Journal;
import dev.beamlab.code.journal.Transcript;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.JShell;
import jdk.jshell.MethodSnippet;
import jdk.jshell.Snippet;
import jdk.jshell.VarSnippet;
import org.jspecify.annotations.Nullable;

/** Gives the session the source that only {@link JShell} has. */
record Transcriber(JShell shell, Journal journal) {
  /** A notebook gives the kit's imports as one snippet. */
  private static final Pattern IMPORT = Pattern.compile("\\bimport\\s+((?:static\\s+)?[\\w.$*]+)");

  /** Runs a snippet, and enters it in the journal. */
  @Nullable Object run(Snippet snippet, Class<?> holder, Callable<@Nullable Object> code)
      throws Exception {
    String type = snippet instanceof VarSnippet variable ? variable.typeName() : null;
    Entry entry = journal.begin(snippet.source(), holder, type, imports());
    boolean failed = true;
    try {
      Object value = code.call();
      failed = false;
      return value;
    } finally {
      journal.end(entry, failed);
    }
  }

  Transcript transcript() {
    List<Transcript.Declaration> declarations =
        shell
            .snippets()
            .filter(each -> each instanceof DeclarationSnippet && !(each instanceof VarSnippet))
            .filter(each -> shell.status(each).isActive())
            .map(
                each ->
                    new Transcript.Declaration(
                        ((DeclarationSnippet) each).name(),
                        each instanceof MethodSnippet,
                        each.source()))
            .toList();
    return new Transcript(
        imports(), declarations, shell.variables().map(VarSnippet::name).toList(), journal);
  }

  private List<String> imports() {
    return shell
        .imports()
        .flatMap(each -> IMPORT.matcher(each.source()).results())
        .map(found -> found.group(1).replaceAll("\\s+", " "))
        .toList();
  }
}
