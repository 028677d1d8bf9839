package dev.beamlab.export;

import dev.beamlab.session.errors.SessionError;

/** Why a session cannot be exported faithfully. */
final class Refusal {
  private Refusal() {}

  static SessionError of(String reason, String fix) {
    return new SessionError("Nothing was exported: " + reason, fix);
  }

  /** With the snippet at fault on a line of its own. */
  static SessionError at(Object snippet, String reason, String fix) {
    return of(reason + "\n  " + snippet, fix);
  }
}
