package dev.beamlab.kernel.files;

import dev.beamlab.kernel.files.PresentationTerminal.Choice;
import dev.beamlab.kernel.notebook.CellError;
import dev.beamlab.kernel.notebook.Notebook;
import dev.beamlab.kernel.notebook.NotebookFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Presents a notebook file in the terminal, a cell for each key press. A press on text also shows
 * the code that follows it, so that it can be talked through before the next press runs it.
 */
final class NotebookSteps {
  private final PresentationTerminal stage;
  private final Notebook notebook;
  private int typed;

  NotebookSteps(PresentationTerminal stage, Notebook notebook) {
    this.stage = stage;
    this.notebook = notebook;
    stage.onInterrupt(notebook::interrupt);
  }

  /** Returns the exit status. */
  int present(NotebookFile source, Path file) throws IOException {
    int status = 0;
    for (int i = 0; i < source.cells().size(); i++) {
      NotebookFile.Cell cell = source.cells().get(i);
      if (cell.isCode()) {
        stage.code(
            cell.runs() ? cell.name() + " of " + source.toRun().size() : "runs only if asked",
            cell.source());
      }
      Choice choice = i == 0 && !cell.isCode() ? Choice.ON : ask(cell);
      if (choice == Choice.QUIT) {
        return status;
      } else if (!cell.isCode()) {
        stage.text(cell.source());
      } else if (choice == Choice.RUN || (choice == Choice.ON && cell.runs())) {
        boolean failed = run(cell.runs() ? cell.name() : "the cell", "cell " + i, cell.source());
        status = failed && !cell.mayFail() ? 1 : status;
      }
    }
    stage.note("End of " + file.getFileName());
    return status;
  }

  private Choice ask(NotebookFile.Cell next) throws IOException {
    String keys =
        next.runs() ? "Enter: run   s: skip" : next.isCode() ? "Enter: skip   r: run" : "Enter: on";
    while (true) {
      Choice choice = stage.ask(keys + "   t: type code   q: quit");
      if (choice != Choice.TYPE) {
        return choice;
      }
      String name = "typed " + ++typed;
      run(name, name, stage.readCode(notebook.assistant()));
    }
  }

  private boolean run(String name, String id, String code) {
    Optional<CellError> error = notebook.run(name, id, code, stage.console());
    error.ifPresent(failure -> stage.error(failure.text()));
    return error.isPresent();
  }
}
