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
import java.util.Optional;

/** Runs a notebook file and saves its outputs in it. If a cell fails, the file stays as it was. */
public final class NotebookSave extends NotebookCommand {
  public NotebookSave(Path kit, Path file) {
    super(kit, file);
  }

  @Override
  int run(NotebookFile source) throws IOException {
    Outlet console = new ConsoleOutlet();
    SavedOutputs outputs = new SavedOutputs();
    try (Notebook notebook = new Notebook(kit, console, true)) {
      for (NotebookFile.Cell cell : source.toRun()) {
        SavedOutputs.OfCell outlet = outputs.open(cell);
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
      outputs.finish(
          text ->
              (here.getParent() == null ? text : text.replace(here + File.separator, ""))
                  .replace(scratch, ".../scratch"));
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
