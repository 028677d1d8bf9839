package dev.beamlab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.beamlab.kernel.client.KernelClient;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The seconds that each of several requests takes to complete a method of a collection. */
final class Completions {
  private static final int REQUESTS = 6;
  private static final String DECLARATION = "var words = Pipeline.create().apply(Create.of(\"a\"))";
  private static final String TYPED = "words.getWindowingS";
  private static final String ADDED = "trategy";

  private Completions() {}

  static double[] inKernel(KernelClient kernel) {
    kernel.run(DECLARATION);
    double[] seconds = new double[REQUESTS];
    for (int i = 0; i < REQUESTS; i++) {
      long start = System.nanoTime();
      Map<String, ?> request = Map.of("code", TYPED, "cursor_pos", TYPED.length());
      String reply = kernel.ask("shell", "complete_request", request).reply().toString();
      seconds[i] = (System.nanoTime() - start) / 1e9;
      if (!reply.contains(ADDED)) {
        throw new IllegalStateException("The kernel completed " + TYPED + " as " + reply);
      }
    }
    return seconds;
  }

  /** Presses Tab in a terminal that util-linux's script(1) provides. */
  static double[] inTerminal(ProcessBuilder builder) throws IOException {
    String line =
        builder.command().stream()
            .map(w -> "'" + w.replace("'", "'\\''") + "'")
            .collect(joining(" "));
    builder.command("script", "-qfec", "stty cols 200 rows 50; exec " + line, "/dev/null");
    builder.environment().put("TERM", "xterm");
    Process process = builder.start();
    // A read that waits for what never comes ends with the process.
    CompletableFuture.delayedExecutor(3, TimeUnit.MINUTES).execute(process::destroy);
    try (Writer keys = process.outputWriter(UTF_8);
        Reader screen = process.inputReader(UTF_8)) {
      type(keys, "", screen, "jshell> ");
      type(keys, DECLARATION + "\n", screen, "words ==>");
      type(keys, "", screen, "jshell> ");
      double[] seconds = new double[REQUESTS];
      for (int i = 0; i < REQUESTS; i++) {
        // Ctrl-U clears the line.
        type(keys, "\u0015" + TYPED, screen, "WindowingS");
        long start = System.nanoTime();
        type(keys, "\t", screen, ADDED);
        seconds[i] = (System.nanoTime() - start) / 1e9;
      }
      type(keys, "\u0015/exit\n", screen, "exit");
      screen.transferTo(Writer.nullWriter());
      return seconds;
    }
  }

  private static void type(Writer keys, String text, Reader screen, String awaited)
      throws IOException {
    keys.write(text);
    keys.flush();
    StringBuilder seen = new StringBuilder();
    while (seen.indexOf(awaited) < 0) {
      int next = screen.read();
      if (next < 0) {
        throw new IOException("The terminal never showed " + awaited + ", only " + seen);
      }
      seen.append((char) next);
    }
  }
}
