package dev.beamlab.session.host;

import dev.beamlab.code.Origin;
import dev.beamlab.code.journal.Transcript;
import java.util.Optional;

/** What a host knows of the code that was typed into it. */
public interface Snippets {
  /** The snippet or cell that is running. */
  Origin origin();

  /** The static type of an expression, without running it; empty if the host cannot tell. */
  Optional<String> typeOf(String expression);

  /** The source of the session; empty if the host keeps it to itself. */
  default Optional<Transcript> transcript() {
    return Optional.empty();
  }
}
