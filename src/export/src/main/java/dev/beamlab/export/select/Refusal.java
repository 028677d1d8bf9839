package dev.beamlab.export.select;

import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.text.Text;

/** Why a session cannot be exported faithfully. */
public final class Refusal {
  private Refusal() {}

  public static SessionError of(String reason, String fix) {
    return new SessionError("Nothing was exported: " + reason, fix);
  }

  /** With the snippet at fault on a line of its own. */
  public static SessionError at(Object snippet, String reason, String fix) {
    return of(reason + "\n  " + quote(snippet.toString()), fix);
  }

  /** The start of the text on one line, for a message. */
  public static String quote(String source) {
    return Text.cut(source.strip().replaceAll("\\s+", " "), 70);
  }
}
