package dev.beamlab.kernel.files;

import dev.beamlab.kernel.notebook.Assistant;
import dev.beamlab.kernel.notebook.ConsoleOutlet;
import dev.beamlab.views.text.Text;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;

/** The terminal on which a notebook is presented. With piped input, each character is a key. */
final class PresentationTerminal implements AutoCloseable {
  enum Choice {
    ON,
    RUN,
    SKIP,
    TYPE,
    QUIT
  }

  private static final int WIDEST_TEXT = 100;
  private static final int CTRL_C = 3;
  private static final int CTRL_D = 4;

  private final ConsoleOutlet console;
  private final Terminal terminal;

  PresentationTerminal(ConsoleOutlet console) throws IOException {
    this.console = console;
    terminal = TerminalBuilder.builder().system(true).provider("exec").dumb(true).build();
  }

  ConsoleOutlet console() {
    return console;
  }

  /** What Ctrl-C does while a cell runs. */
  void onInterrupt(Runnable action) {
    terminal.handle(Terminal.Signal.INT, signal -> action.run());
  }

  /** Shows Markdown as it is written, but wrapped, and with a picture's description for it. */
  void text(String markdown) {
    console.notice("");
    boolean fenced = false;
    for (String written : Text.safeLines(markdown).lines().toList()) {
      fenced ^= written.startsWith("```");
      String line = written.replaceAll("!\\[([^]]*)]\\([^)]*\\)", "[Picture: $1]");
      if (fenced || line.isEmpty() || line.startsWith("|")) {
        console.notice(written);
      } else if (line.startsWith("#")) {
        say(line, AttributedStyle.BOLD);
      } else {
        Text.wrap(line, width()).forEach(console::notice);
      }
    }
  }

  void code(String label, String source) {
    note(label);
    for (String line : source.replace("\t", "  ").lines().toList()) {
      say(Text.safe(line), AttributedStyle.DEFAULT.foreground(AttributedStyle.CYAN));
    }
    say("-".repeat(width()), AttributedStyle.DEFAULT.faint());
  }

  void note(String label) {
    console.notice("");
    String line = "-- " + Text.safe(label) + " ";
    say(line + "-".repeat(Math.max(0, width() - line.length())), AttributedStyle.DEFAULT.faint());
  }

  void error(String text) {
    text.lines()
        .forEach(line -> say(line, AttributedStyle.DEFAULT.foreground(AttributedStyle.RED)));
  }

  /** Waits for one key. A presenter's clicker sends arrows or page keys, so any other goes on. */
  Choice ask(String keys) throws IOException {
    Attributes usual = terminal.getAttributes();
    Attributes single = new Attributes(usual);
    for (Attributes.LocalFlag flag :
        List.of(
            Attributes.LocalFlag.ICANON, Attributes.LocalFlag.ECHO, Attributes.LocalFlag.ISIG)) {
      single.setLocalFlag(flag, false);
    }
    single.setControlChar(Attributes.ControlChar.VMIN, 1);
    terminal.setAttributes(single);
    try {
      String prompt = Text.cut(keys, width());
      console.print(styled(prompt, AttributedStyle.INVERSE), false);
      int key = console.readKey();
      console.print(
          terminal.getWidth() > 0 ? "\r" + " ".repeat(prompt.length()) + "\r" : "\n", false);
      return switch (key) {
        case -1, CTRL_C, CTRL_D, 'q' -> Choice.QUIT;
        case 'r' -> Choice.RUN;
        case 's' -> Choice.SKIP;
        case 't' -> Choice.TYPE;
        default -> Choice.ON;
      };
    } finally {
      terminal.setAttributes(usual);
    }
  }

  /** Reads lines until they make whole statements, or one is empty. */
  String readCode(Assistant assistant) throws IOException {
    String code = "";
    Completeness state;
    do {
      console.print(code.isEmpty() ? "java> " : " ...> ", false);
      Optional<String> line = console.readLine().filter(text -> !text.isBlank());
      if (line.isEmpty()) {
        break;
      }
      code += line.get() + "\n";
      state = assistant.completeness(code);
    } while (!state.isComplete());
    return code;
  }

  @Override
  public void close() throws IOException {
    terminal.close();
  }

  private void say(String line, AttributedStyle style) {
    console.notice(styled(line, style));
  }

  private String styled(String text, AttributedStyle style) {
    return new AttributedString(text, style).toAnsi(terminal);
  }

  private int width() {
    int columns = terminal.getWidth();
    return columns > 0 ? Math.min(columns - 1, WIDEST_TEXT) : WIDEST_TEXT;
  }
}
