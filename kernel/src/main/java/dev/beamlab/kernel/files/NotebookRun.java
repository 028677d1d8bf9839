package dev.beamlab.kernel.files;

import dev.beamlab.kernel.notebook.CellError;
import dev.beamlab.kernel.notebook.ConsoleOutlet;
import dev.beamlab.kernel.notebook.Notebook;
import dev.beamlab.kernel.notebook.NotebookFile;
import dev.beamlab.kernel.notebook.Outlet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Runs a notebook file in the terminal, and leaves the file as it is. */
public final class NotebookRun extends NotebookCommand {
  public NotebookRun(Path kit, Path file) {
    super(kit, file);
  }

  @Override
  int run(NotebookFile source) throws IOException {
    Outlet console = new ConsoleOutlet();
    try (Notebook notebook = new Notebook(kit, console, false)) {
      for (NotebookFile.Cell cell : source.toRun()) {
        Optional<CellError> error = notebook.run(cell.name(), cell.name(), cell.source(), console);
        if (error.isEmpty()) {
          continue;
        }
        if (error.get().exit().isPresent()) {
          return error.get().exit().getAsInt();
        }
        System.err.println(error.get().text());
        if (!cell.mayFail()) {
          System.err.println(file + " stopped at " + cell.name() + ".");
          return 1;
        }
      }
      return 0;
    }
  }
}
