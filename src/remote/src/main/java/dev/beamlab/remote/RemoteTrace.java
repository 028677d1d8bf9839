package dev.beamlab.remote;

import dev.beamlab.code.Holders;
import dev.beamlab.code.UserCode;
import dev.beamlab.session.Session;
import java.util.List;
import java.util.regex.Pattern;

/** A worker's message, which may be a printed stack trace. */
record RemoteTrace(String text) {
  private static final String CAUSED_BY = "Caused by: ";
  private static final int MOST_FRAMES = 6;
  private static final Pattern FRAME =
      Pattern.compile("at (?:\\S*/)?([\\w$.]+)\\.([^.(]+)\\(([^:)]*):(\\d{1,9})\\)");

  /** The line that says what went wrong: the deepest cause, without its package. */
  String cause() {
    String deepest = deepest().lines().findFirst().orElse("");
    return Holders.userNames(
        deepest.replaceAll("\\b(?:[a-z]\\w*\\.)+(\\w+(?:Exception|Error))\\b", "$1"));
  }

  /** The user's own frames in the deepest cause. */
  List<StackTraceElement> frames() {
    return FRAME
        .matcher(deepest())
        .results()
        .filter(at -> UserCode.is(at.group(1), Session.current().holders().loader()))
        .map(
            at ->
                new StackTraceElement(
                    at.group(1), at.group(2), at.group(3), Integer.parseInt(at.group(4))))
        .distinct()
        .limit(MOST_FRAMES)
        .toList();
  }

  private String deepest() {
    int start = text.lastIndexOf("\n" + CAUSED_BY);
    return (start < 0 ? text : text.substring(start + 1 + CAUSED_BY.length())).strip();
  }
}
