package dev.beamlab.launcher.shell;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;
import org.jspecify.annotations.Nullable;

/**
 * Hands a script to jshell's tool a line at a time, so that it can be ended at the first error. It
 * also keeps a chain of calls together: the tool would run {@code p.apply(a)} on seeing the line
 * end, and then reject the {@code .apply(b)} below it.
 */
final class ScriptFeed extends InputStream {
  private final BufferedReader script;
  private final Function<String, CompletionInfo> analysis;
  private final BooleanSupplier goOn;
  private final List<String> ahead = new ArrayList<>();
  private ByteBuffer line = ByteBuffer.allocate(0);
  private String unfinished = "";
  private boolean command;
  private int number;
  private int start;

  /** {@code goOn} is asked before each line, when the tool has finished with the one before. */
  ScriptFeed(
      BufferedReader script, Function<String, CompletionInfo> analysis, BooleanSupplier goOn) {
    this.script = script;
    this.analysis = analysis;
    this.goOn = goOn;
  }

  /** The line on which the latest snippet or command starts. */
  int line() {
    return start;
  }

  boolean isAtCommand() {
    return command;
  }

  /** Whether the script ended within a snippet, which the tool would pass over in silence. */
  boolean isUnfinished() {
    return !unfinished.isEmpty();
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (!line.hasRemaining()) {
      String next = goOn.getAsBoolean() ? next() : null;
      if (next == null) {
        return -1;
      }
      line = Charset.defaultCharset().encode(next + "\n");
    }
    int count = Math.min(length, line.remaining());
    line.get(into, offset, count);
    return count;
  }

  private @Nullable String next() throws IOException {
    String text = ahead.isEmpty() ? script.readLine() : ahead.remove(0);
    if (text == null) {
      return null;
    }
    number++;
    start = unfinished.isEmpty() ? number : start;
    command = unfinished.isEmpty() && text.matches("/[^/*].*");
    if (!command) {
      int dotted = nextCodeLine();
      if (dotted >= 0 && ahead.get(dotted).stripLeading().matches("\\.[^.\\d].*")) {
        text = joined(text, dotted);
      }
      unfinished = remainder(unfinished + text + "\n");
    }
    return text;
  }

  /** Moves the dot up to the end of this line's code, if jshell would otherwise run the line. */
  private String joined(String text, int dotted) {
    if (!remainder(unfinished + text).isEmpty() || text.isBlank()) {
      return text;
    }
    for (int end = text.indexOf("//"); ; end = text.indexOf("//", end + 1)) {
      String code = end < 0 ? text : text.substring(0, end);
      if (code.isBlank()) {
        return text;
      }
      if (end < 0
          || (remainder(unfinished + code + ".").endsWith(".") && isWhole(unfinished + code))) {
        ahead.set(dotted, ahead.get(dotted).replaceFirst("\\.", " "));
        return code + "." + text.substring(code.length());
      }
    }
  }

  private boolean isWhole(String source) {
    return analysis.apply(source).completeness() != Completeness.UNKNOWN
        && remainder(source).isEmpty();
  }

  /** The index in {@link #ahead} of the next line of code, or -1 if none has arrived. */
  private int nextCodeLine() throws IOException {
    for (int i = 0; ; i++) {
      if (i == ahead.size()) {
        String text = script.ready() ? script.readLine() : null;
        if (text == null) {
          return -1;
        }
        ahead.add(text);
      }
      if (!ahead.get(i).isBlank() && !ahead.get(i).stripLeading().startsWith("//")) {
        return i;
      }
    }
  }

  /** What is left of {@code source} after its whole snippets. */
  private String remainder(String source) {
    CompletionInfo first = analysis.apply(source);
    if (first.completeness() == Completeness.EMPTY) {
      return "";
    }
    if (!first.completeness().isComplete()) {
      return source;
    }
    return first.remaining().isBlank() ? "" : remainder(first.remaining());
  }
}
