package dev.beamlab.session.errors;

import dev.beamlab.code.Holders;
import dev.beamlab.views.text.Text;
import java.util.List;

/**
 * A failure in the user's terms.
 *
 * @param text what went wrong
 * @param frames the user's own stack frames, innermost first; the host finds their source
 * @param advice what to do about it; may be empty
 */
public record Explanation(String text, List<StackTraceElement> frames, String advice) {
  public Explanation {
    text = Text.safeLines(Holders.userNames(text));
    advice = Text.safeLines(Holders.userNames(advice));
  }

  public static Explanation of(String text, String advice) {
    return new Explanation(text, List.of(), advice);
  }

  /** The whole message, given a line for each frame. */
  public String render(List<String> frameLines) {
    StringBuilder message = new StringBuilder(text);
    frameLines.forEach(line -> message.append("\n  ").append(line));
    return advice.isEmpty() ? message.toString() : message + "\n" + advice;
  }
}
