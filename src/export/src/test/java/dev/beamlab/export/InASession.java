package dev.beamlab.export;

import dev.beamlab.session.fixture.LocalSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Gives the tests of a class one session, with a pipeline {@code p} and its {@code nums}. */
abstract class InASession {
  static LocalSession session;

  @BeforeAll
  static void open() {
    session = new LocalSession();
    session.eval(
        """
        import dev.beamlab.export.Jobs;
        var p = Pipeline.create();
        var nums = p.apply(Create.of(1, 2, 3));
        """);
  }

  @AfterAll
  static void close() {
    session.close();
  }

  /** The job for the variable {@code a}, after these snippets. */
  static String draft(String snippets) {
    session.eval(snippets);
    return session.eval("Jobs.draft(a)", String.class);
  }
}
