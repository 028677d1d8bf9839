package dev.beamlab.kernel.notebook;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** Runs a notebook file in the terminal, and leaves the file as it is. Gives the exit status. */
public record NotebookRun(Path kit, Path file) implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    List<NotebookFile.Cell> cells;
    try {
      cells = NotebookFile.codeCells(file);
    } catch (IOException e) {
      System.err.println(e.getMessage());
      return 2;
    }
    Outlet console = new ConsoleOutlet();
    try (Notebook notebook = new Notebook(kit, console, false)) {
      for (NotebookFile.Cell cell : cells) {
        CellError error =
            notebook.run(cell.name(), cell.name(), cell.source(), console).orElse(null);
        if (error == null) {
          continue;
        }
        if (error.exit().isPresent()) {
          return error.exit().getAsInt();
        }
        System.err.println(error.text());
        if (!cell.mayFail()) {
          System.err.println(file + " stopped at " + cell.name() + ".");
          return 1;
        }
      }
      return 0;
    }
  }
}
