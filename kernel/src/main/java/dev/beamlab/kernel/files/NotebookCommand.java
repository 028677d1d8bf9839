package dev.beamlab.kernel.files;

import dev.beamlab.kernel.notebook.NotebookFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** A command that takes a notebook file. Gives the exit status, which is 2 for a bad file. */
abstract class NotebookCommand implements Callable<Integer> {
  final Path kit;
  final Path file;

  NotebookCommand(Path kit, Path file) {
    this.kit = kit;
    this.file = file;
  }

  abstract int run(NotebookFile source) throws IOException;

  @Override
  public final Integer call() throws IOException {
    NotebookFile source;
    try {
      source = NotebookFile.read(file);
    } catch (IOException e) {
      System.err.println(e.getMessage());
      return 2;
    }
    return run(source);
  }
}
