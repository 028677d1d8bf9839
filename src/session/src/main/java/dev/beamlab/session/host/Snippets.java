package dev.beamlab.session.host;

import dev.beamlab.code.journal.Transcript;
import dev.beamlab.code.program.Program;
import dev.beamlab.code.program.SnippetRunner;
import dev.beamlab.session.errors.SessionError;
import java.util.List;
import java.util.Optional;

/** What a host knows of the code that was typed into it. */
public interface Snippets {
  /** A host that has the source of each snippet, and can run it again. */
  interface WithSource extends Snippets, SnippetRunner {
    Program program();

    /** The running snippet is applying a step, which must keep the lambdas that it is given. */
    void applying();
  }

  /** The static type of an expression, without running it; empty if the host cannot tell. */
  Optional<String> typeOf(String expression);

  /** Puts Maven artifacts, and what they depend on, on the class path of later snippets. */
  default void addArtifacts(List<String> coordinates) {
    throw new SessionError(
        "maven works in beamlab's own shell and kernel.",
        "In stock jshell use /env --class-path JARS, and in IJava or JJava use %maven.");
  }

  /** The source of the session; empty if the host keeps it to itself. */
  default Optional<Transcript> transcript() {
    return Optional.empty();
  }
}
