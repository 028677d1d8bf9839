package dev.beamlab.library.sources;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;

/** Makes one file from another. It may run more than once for a file, as any step may. */
@FunctionalInterface
public interface FileFunction extends Serializable {
  /** The streams are closed afterwards. A writer that wraps {@code out} must be flushed. */
  void process(InputStream in, OutputStream out) throws Exception;
}
