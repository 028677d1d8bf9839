package dev.beamlab.kernel.files;

import dev.beamlab.kernel.notebook.CellError;
import dev.beamlab.kernel.notebook.ConsoleOutlet;
import dev.beamlab.kernel.notebook.Notebook;
import dev.beamlab.kernel.notebook.NotebookFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Presents a notebook file in the terminal, a cell for each key press. A press on text also shows
 * the code that follows it, so that it can be talked through before the next press runs it.
 */
public final class NotebookSteps extends NotebookCommand {
  private int typed;

  public NotebookSteps(Path kit, Path file) {
    super(kit, file);
  }

  @Override
  int run(NotebookFile source) throws IOException {
    ConsoleOutlet console = new ConsoleOutlet();
    List<NotebookFile.Cell> cells = source.cells();
    try (PresentationTerminal stage = new PresentationTerminal(console);
        Notebook notebook = new Notebook(kit, console, false)) {
      stage.onInterrupt(notebook::interrupt);
      int status = 0;
      for (int i = 0; i < cells.size(); i++) {
        NotebookFile.Cell cell = cells.get(i);
        if (cell.isCode()) {
          stage.code(
              cell.runs() ? cell.name() + " of " + source.toRun().size() : "runs only if asked",
              cell.source());
        }
        PresentationTerminal.Choice choice =
            i == 0 && !cell.isCode() ? PresentationTerminal.Choice.ON : ask(stage, notebook, cell);
        if (choice == PresentationTerminal.Choice.QUIT) {
          return status;
        } else if (!cell.isCode()) {
          stage.text(cell.source());
        } else if (choice == PresentationTerminal.Choice.RUN
            || (choice == PresentationTerminal.Choice.ON && cell.runs())) {
          String name = cell.runs() ? cell.name() : "the cell";
          boolean failed = run(notebook, stage, name, "cell " + i, cell.source());
          status = failed && !cell.mayFail() ? 1 : status;
        }
      }
      stage.note("End of " + file.getFileName());
      return status;
    }
  }

  private PresentationTerminal.Choice ask(
      PresentationTerminal stage, Notebook notebook, NotebookFile.Cell next) throws IOException {
    String keys =
        next.runs() ? "Enter: run   s: skip" : next.isCode() ? "Enter: skip   r: run" : "Enter: on";
    while (true) {
      PresentationTerminal.Choice choice = stage.ask(keys + "   t: type code   q: quit");
      if (choice != PresentationTerminal.Choice.TYPE) {
        return choice;
      }
      String name = "typed " + ++typed;
      run(notebook, stage, name, name, stage.readCode(notebook.assistant()));
    }
  }

  private static boolean run(
      Notebook notebook, PresentationTerminal stage, String name, String id, String code) {
    Optional<CellError> error = notebook.run(name, id, code, stage.console());
    error.ifPresent(failure -> stage.error(failure.text()));
    return error.isPresent();
  }
}
