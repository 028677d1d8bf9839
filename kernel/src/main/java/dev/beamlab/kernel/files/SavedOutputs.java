package dev.beamlab.kernel.files;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.beamlab.kernel.notebook.CellError;
import dev.beamlab.kernel.notebook.NotebookFile;
import dev.beamlab.kernel.notebook.Outlet;
import dev.beamlab.kernel.notebook.OutputLimit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;

/** Gathers what cells show, as a front end would, and puts it into their JSON. */
final class SavedOutputs {
  /** A display has no getter for all its forms. */
  private static final ObjectMapper JSON =
      new ObjectMapper().setVisibility(PropertyAccessor.FIELD, Visibility.ANY);

  private sealed interface Output {}

  private record Stream(boolean error, StringBuilder text) implements Output {}

  private record Display(DisplayData data, boolean isResult) implements Output {}

  private record Failure(CellError error) implements Output {}

  private final List<OfCell> cells = new ArrayList<>();
  private final Map<String, DisplayData> updates = new HashMap<>();

  synchronized OfCell open(NotebookFile.Cell cell) {
    cells.add(new OfCell(cell));
    return cells.get(cells.size() - 1);
  }

  /** Replaces each cell's outputs with the new ones, their text passed through {@code edit}. */
  synchronized void finish(UnaryOperator<String> edit) {
    for (OfCell each : cells) {
      each.append(each.allowance.ending(), false);
      int number = each.cell.number();
      List<JsonNode> outputs =
          each.outputs.stream()
              .map(output -> fields(output, number, edit))
              .filter(fields -> !Map.of().equals(fields.get("data")))
              .<JsonNode>map(fields -> JSON.valueToTree(new TreeMap<>(fields)))
              .toList();
      each.cell.json().put("execution_count", number).putArray("outputs").addAll(outputs);
    }
  }

  private Map<String, Object> fields(Output output, int number, UnaryOperator<String> edit) {
    if (output instanceof Stream stream) {
      return Map.of(
          "output_type",
          "stream",
          "name",
          stream.error() ? "stderr" : "stdout",
          "text",
          lines(edit.apply(stream.text().toString())));
    } else if (output instanceof Failure failure) {
      String text = edit.apply(failure.error().text());
      return Map.of(
          "output_type",
          "error",
          "ename",
          failure.error().kind(),
          "evalue",
          text,
          "traceback",
          text.lines().toList());
    }
    Display display = (Display) output;
    Map<String, Object> forms = new TreeMap<>();
    DisplayData last =
        display.data().hasDisplayId()
            ? updates.getOrDefault(display.data().getDisplayId(), display.data())
            : display.data();
    JSON.valueToTree(last)
        .path("data")
        .fields()
        .forEachRemaining(
            form ->
                forms.put(
                    form.getKey(),
                    form.getKey().startsWith("text/")
                        ? lines(edit.apply(form.getValue().asText()))
                        : form.getValue()));
    Map<String, Object> fields = new HashMap<>(Map.of("data", forms, "metadata", Map.of()));
    fields.put("output_type", display.isResult() ? "execute_result" : "display_data");
    if (display.isResult()) {
      fields.put("execution_count", number);
    }
    return fields;
  }

  private static List<String> lines(String text) {
    return List.of(text.split("(?<=\n)", 0));
  }

  /** One cell's outlet. */
  final class OfCell implements Outlet {
    private final NotebookFile.Cell cell;
    private final List<Output> outputs = new ArrayList<>();
    private final OutputLimit allowance = new OutputLimit();

    private OfCell(NotebookFile.Cell cell) {
      this.cell = cell;
    }

    @Override
    public void print(String text, boolean error) {
      synchronized (SavedOutputs.this) {
        boolean wasSpent = allowance.isSpent();
        append(allowance.take(text, error), error);
        if (!wasSpent && allowance.isSpent()) {
          append(OutputLimit.NOTE, true);
        }
      }
    }

    @Override
    public void notice(String text) {
      append(text + "\n", false);
    }

    @Override
    public void display(DisplayData data) {
      add(new Display(data, false));
    }

    @Override
    public void update(DisplayData data) {
      synchronized (SavedOutputs.this) {
        updates.put(data.getDisplayId(), data);
      }
    }

    @Override
    public void result(DisplayData data) {
      add(new Display(data, true));
    }

    @Override
    public Optional<String> readLine() {
      return Optional.empty();
    }

    void error(CellError error) {
      add(new Failure(error));
    }

    private void append(String text, boolean error) {
      synchronized (SavedOutputs.this) {
        Output last = outputs.isEmpty() ? null : outputs.get(outputs.size() - 1);
        if (last instanceof Stream stream && stream.error() == error) {
          stream.text().append(text);
        } else if (!text.isEmpty()) {
          add(new Stream(error, new StringBuilder(text)));
        }
      }
    }

    private void add(Output output) {
      synchronized (SavedOutputs.this) {
        outputs.add(output);
      }
    }
  }
}
