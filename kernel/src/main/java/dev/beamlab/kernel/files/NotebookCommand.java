package dev.beamlab.kernel.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonWriter;
import dev.beamlab.kernel.notebook.CellError;
import dev.beamlab.kernel.notebook.ConsoleOutlet;
import dev.beamlab.kernel.notebook.Notebook;
import dev.beamlab.kernel.notebook.NotebookFile;
import dev.beamlab.kernel.notebook.Outlet;
import dev.beamlab.session.Session;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;

/**
 * Runs a notebook file in the terminal. Gives the exit status, which is 2 for a bad file.
 *
 * @param step whether to present it, a cell for each key press
 * @param save whether to save its outputs in it, unless a cell fails
 * @param values for its variables, by name
 */
public record NotebookCommand(
    Path kit, Path file, boolean step, boolean save, Map<String, String> values)
    implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    NotebookFile source;
    try {
      source = NotebookFile.read(file).with(values);
    } catch (IOException e) {
      System.err.println(e.getMessage());
      return 2;
    }
    ConsoleOutlet console = new ConsoleOutlet();
    if (step) {
      return present(source, console);
    }
    return save ? save(source, console) : run(source, console);
  }

  private int present(NotebookFile source, ConsoleOutlet console) throws IOException {
    try (PresentationTerminal stage = new PresentationTerminal(console);
        Notebook notebook = new Notebook(kit, console, false)) {
      return new NotebookSteps(stage, notebook).present(source, file);
    }
  }

  private int run(NotebookFile source, Outlet console) throws IOException {

    try (Notebook notebook = new Notebook(kit, console, false)) {
      notebook.arrange(source.layout());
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

  private int save(NotebookFile source, Outlet console) throws IOException {

    List<SavedOutputs> outputs = new ArrayList<>();
    Map<String, DisplayData> updates = new ConcurrentHashMap<>();
    try (Notebook notebook = new Notebook(kit, console, true)) {
      notebook.arrange(source.layout());
      for (NotebookFile.Cell cell : source.toRun()) {
        SavedOutputs outlet = new SavedOutputs(cell, updates);
        outputs.add(outlet);
        Optional<CellError> error = notebook.run(cell.name(), cell.name(), cell.source(), outlet);
        if (error.isPresent() && !cell.mayFail()) {
          console.print(error.get().text() + "\n", true);
          console.print(file + " stopped at " + cell.name() + ", and is unchanged.\n", true);
          return 1;
        }
        error.ifPresent(outlet::error);
      }
      String scratch = Session.current().scratchDirectory().toString();
      Path here = Path.of("").toAbsolutePath();
      UnaryOperator<String> portable =
          text ->
              (here.getParent() == null ? text : text.replace(here + File.separator, ""))
                  .replace(scratch, ".../scratch");
      outputs.forEach(each -> each.finish(portable));
    }
    try {
      write(source.json());
    } catch (IOException e) {
      console.print("Cannot save " + file + ": " + e + "\n", true);
      return 1;
    }
    console.notice("Saved " + file);
    return 0;
  }

  /** In Jupyter's own layout, so that saving there later changes no other line. */
  private void write(JsonNode json) throws IOException {
    StringWriter text = new StringWriter();
    JsonWriter writer = new JsonWriter(text);
    writer.setIndent(" ");
    new GsonBuilder()
        .serializeNulls()
        .disableHtmlEscaping()
        .create()
        .toJson(JsonParser.parseString(json.toString()), writer);
    Path target = file.toRealPath();
    Path part = target.resolveSibling("." + target.getFileName() + ".part");
    Files.copy(
        target, part, StandardCopyOption.COPY_ATTRIBUTES, StandardCopyOption.REPLACE_EXISTING);
    try {
      Files.move(Files.writeString(part, text + "\n"), target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(part);
    }
  }
}
