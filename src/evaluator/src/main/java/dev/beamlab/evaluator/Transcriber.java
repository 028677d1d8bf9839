package dev.beamlab.evaluator;

import dev.beamlab.code.journal.Journal;
import dev.beamlab.code.journal.Transcript;
import java.util.List;
import java.util.regex.Pattern;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.JShell;
import jdk.jshell.MethodSnippet;
import jdk.jshell.VarSnippet;

/** Gives the session the source that only {@link JShell} has. */
record Transcriber(JShell shell, Journal journal) {
  /** A notebook gives the kit's imports as one snippet. */
  private static final Pattern IMPORT = Pattern.compile("\\bimport\\s+((?:static\\s+)?[\\w.$*]+)");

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

  List<String> imports() {
    return shell
        .imports()
        .flatMap(each -> IMPORT.matcher(each.source()).results())
        .map(found -> found.group(1).replaceAll("\\s+", " "))
        .toList();
  }
}
