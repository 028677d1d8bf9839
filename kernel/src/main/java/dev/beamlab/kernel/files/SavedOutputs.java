package dev.beamlab.kernel.files;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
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

/** Gathers what one cell shows, as a front end would, and puts it into the cell's JSON. */
final class SavedOutputs implements Outlet {
  /** A display has no getter for all its forms. */
  private static final ObjectMapper JSON =
      new ObjectMapper().setVisibility(PropertyAccessor.FIELD, Visibility.ANY);

  /** Worded only at the end, since more may be printed and a display may be updated. */
  private interface Output {
    Map<String, Object> fields(UnaryOperator<String> edit);
  }

  private record Stream(String name, StringBuilder text) implements Output {
    @Override
    public Map<String, Object> fields(UnaryOperator<String> edit) {
      return Map.of(
          "output_type", "stream", "name", name, "text", lines(edit.apply(text.toString())));
    }
  }

  private final NotebookFile.Cell cell;
  private final Map<String, DisplayData> updates;
  private final List<Output> outputs = new ArrayList<>();
  private final OutputLimit limit = new OutputLimit(this::append);

  /** All cells share {@code updates}, the latest display for each id. */
  SavedOutputs(NotebookFile.Cell cell, Map<String, DisplayData> updates) {
    this.cell = cell;
    this.updates = updates;
  }

  /** Replaces the cell's outputs with the new ones, their text passed through {@code edit}. */
  synchronized void finish(UnaryOperator<String> edit) {
    limit.end();
    ArrayNode saved = cell.json().put("execution_count", cell.number()).putArray("outputs");
    outputs.stream()
        .map(output -> output.fields(edit))
        .filter(fields -> !Map.of().equals(fields.get("data")))
        .forEach(fields -> saved.add(JSON.<JsonNode>valueToTree(new TreeMap<>(fields))));
  }

  @Override
  public synchronized void print(String text, boolean error) {
    limit.print(text, error);
  }

  @Override
  public synchronized void notice(String text) {
    append("stdout", text + "\n");
  }

  @Override
  public synchronized void display(DisplayData data) {
    outputs.add(edit -> fields(data, edit, Map.of("output_type", "display_data")));
  }

  @Override
  public void update(DisplayData data) {
    updates.put(data.getDisplayId(), data);
  }

  @Override
  public synchronized void result(DisplayData data) {
    Map<String, Object> kind =
        Map.of("output_type", "execute_result", "execution_count", cell.number());
    outputs.add(edit -> fields(data, edit, kind));
  }

  @Override
  public Optional<String> readLine() {
    return Optional.empty();
  }

  synchronized void error(CellError error) {
    outputs.add(
        edit -> new CellError(error.kind(), edit.apply(error.text())).fields("output_type"));
  }

  private void append(String name, String text) {
    Output last = outputs.isEmpty() ? null : outputs.get(outputs.size() - 1);
    if (last instanceof Stream stream && stream.name().equals(name)) {
      stream.text().append(text);
    } else if (!text.isEmpty()) {
      outputs.add(new Stream(name, new StringBuilder(text)));
    }
  }

  private Map<String, Object> fields(
      DisplayData data, UnaryOperator<String> edit, Map<String, Object> kind) {
    DisplayData last = data.hasDisplayId() ? updates.getOrDefault(data.getDisplayId(), data) : data;
    Map<String, Object> forms = new TreeMap<>();
    for (Map.Entry<String, JsonNode> form : JSON.valueToTree(last).path("data").properties()) {
      boolean isText = form.getKey().startsWith("text/");
      forms.put(
          form.getKey(), isText ? lines(edit.apply(form.getValue().asText())) : form.getValue());
    }
    Map<String, Object> fields = new HashMap<>(Map.of("data", forms, "metadata", Map.of()));
    fields.putAll(kind);
    return fields;
  }

  private static List<String> lines(String text) {
    return List.of(text.split("(?<=\n)", 0));
  }
}
