package dev.beamlab.session.host;

import java.io.FilterOutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;

/** While it is open, does something before each write to standard output or standard error. */
final class PrintGuard implements AutoCloseable {
  private final PrintStream out = System.out;
  private final PrintStream err = System.err;

  PrintGuard(Runnable before) {
    System.setOut(guard(out, before));
    System.setErr(guard(err, before));
  }

  @Override
  public void close() {
    System.setOut(out);
    System.setErr(err);
  }

  private static PrintStream guard(PrintStream target, Runnable before) {
    FilterOutputStream guarded =
        new FilterOutputStream(target) {
          @Override
          public void write(byte[] bytes, int offset, int length) {
            before.run();
            target.write(bytes, offset, length);
          }
        };
    return new PrintStream(guarded, true, Charset.defaultCharset());
  }
}
