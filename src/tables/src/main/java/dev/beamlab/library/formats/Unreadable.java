package dev.beamlab.library.formats;

import java.io.IOException;

/** Why a file cannot be read, in words for the user that follow its name. */
public final class Unreadable extends IOException {
  public Unreadable(String reason) {
    super(reason);
  }

  static Unreadable damaged(String sign) {
    return new Unreadable("it is damaged or cut short: " + sign + ".");
  }
}
