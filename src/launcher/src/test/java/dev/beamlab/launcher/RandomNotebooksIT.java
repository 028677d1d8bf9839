package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.beamlab.kernel.client.Exchange;
import dev.beamlab.launcher.NotebookModel.Line;
import dev.beamlab.launcher.NotebookModel.State;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After any edits to a notebook, each look and each file is what its cells mean from top to bottom,
 * and a new session agrees. {@code -Dseeds=N} tries more, and {@code -Dedits=N} longer ones.
 */
class RandomNotebooksIT {
  private record Cell(String id, List<Line> lines) {
    String source() {
      return lines.stream().map(Line::source).collect(Collectors.joining("\n"));
    }
  }

  private static final String LOOK =
      "System.out.println(\"%s \" + collect(%1$s).stream().sorted().toList());";
  private static final String RUN =
      "p.run(PipelineOptionsFactory.fromArgs(\"--runner=FusedRunner\").create()).waitUntilFinish();";

  @TempDir static Path directory;
  private static Jupyter kernel;
  private static int ids;

  private final List<Cell> cells = new ArrayList<>();
  private final List<String> deleted = new ArrayList<>();
  private final StringBuilder log = new StringBuilder();
  private Random random;
  private NotebookModel model;

  /** Whether the front end lists its cells, as JupyterLab does with our extension. */
  private boolean lists;

  @BeforeAll
  static void start() throws IOException {
    kernel = new Jupyter(directory, "");
  }

  @AfterAll
  static void stop() throws IOException {
    kernel.close();
  }

  static IntStream seeds() {
    int first = Integer.getInteger("seed", 0);
    return IntStream.range(first, first + Integer.getInteger("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyLookAndFileIsANewSessions(int seed) throws Exception {
    random = new Random(seed * 7919L);
    lists = seed % 2 == 0;
    model = new NotebookModel(random, "\"out/\"");
    kernel.run("%reset");
    model.opening().forEach(line -> cells.add(cell(List.of(line))));
    List.copyOf(cells).forEach(this::run);
    for (int i = 0; i < 8; i++) {
      insert(cells.size());
    }
    for (int turn = 0; turn < Integer.getInteger("edits", 25); turn++) {
      edit(random.nextInt(cells.size()));
      if (random.nextInt(4) == 0) {
        clearFiles();
        ask(RUN);
        assertThat(files()).as("%s", log).isEqualTo(results(meaning().files));
      } else if (random.nextInt(4) > 0) {
        List<String> names = List.copyOf(meaning().collections.keySet());
        String name = names.get(random.nextInt(names.size()));
        assertThat(ask(LOOK.formatted(name)))
            .as("%s", log)
            .endsWith(name + " " + results(meaning().collections).get(name) + "\n");
      }
    }
    compareWithANewSession();
  }

  private void edit(int at) {
    Cell cell = cells.get(at);
    List<Line> lines = new ArrayList<>(cell.lines());
    int line = random.nextInt(Math.max(1, lines.size()));
    switch (lines.isEmpty() ? 4 : random.nextInt(11)) {
      case 0, 1, 2 -> {
        lines.set(line, lines.get(line).vary().get());
        change(at, 1, List.of(new Cell(cell.id(), lines)), true);
      }
      case 3 -> run(cell);
      case 4 -> insert(lists ? Math.max(at, 8) : cells.size());
      case 5 -> {
        if (change(at, 1, List.of(), false)) {
          deleted.add(cell.id());
        } else if (lists) {
          deleteAndUndo(at);
        }
      }
      // JupyterLab does not run an empty cell.
      case 6 -> change(at, 1, List.of(new Cell(cell.id(), List.of())), !lists);
      case 7 -> {
        if (line > 0 && canTell(lines.subList(0, line))) {
          Cell rest = new Cell(cell.id(), lines.subList(line, lines.size()));
          change(
              at, 1, List.of(cell(lines.subList(0, line)), rest), !lists || random.nextBoolean());
        }
      }
      case 8, 9 -> {
        if (at + 1 < cells.size() && lines.addAll(cells.get(at + 1).lines()) && canTell(lines)) {
          change(at, 2, List.of(cell(lines)), !lists || random.nextBoolean());
        }
      }
      default -> {
        if (lists && at + 1 < cells.size()) {
          change(at, 2, List.of(cells.get(at + 1), cell), false);
        }
      }
    }
  }

  /** Without a list, a new cell is known for an old one by a declaration that no other repeats. */
  private boolean canTell(List<Line> lines) {
    return lists || lines.stream().anyMatch(line -> line.source().startsWith("var v"));
  }

  private void insert(int at) {
    List<Line> lines = new ArrayList<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      lines.add(model.any(List.copyOf(meaning().collections.keySet())));
    }
    // Without a list, a cell that only sets values may be meant to stand anywhere.
    if (lists || lines.stream().anyMatch(line -> line.source().contains(".apply("))) {
      change(Math.min(at, cells.size()), 0, List.of(cell(lines)), true);
    }
  }

  /** Puts cells in the place of others and may run the first, unless that breaks the notebook. */
  private boolean change(int at, int count, List<Cell> others, boolean run) {
    List<Cell> after = new ArrayList<>(cells);
    after.subList(at, at + count).clear();
    after.addAll(at, others);
    if (NotebookModel.meaning(lines(after))
        .filter(it -> it.collections.containsKey("v"))
        .isEmpty()) {
      return false;
    }
    cells.clear();
    cells.addAll(after);
    log.append("# ").append(cells.stream().map(Cell::id).toList()).append('\n');
    if (run) {
      run(others.get(0));
    }
    return true;
  }

  private void deleteAndUndo(int at) {
    Cell cell = cells.remove(at);
    List<String> declared = lines(cells).stream().map(Line::declares).toList();
    for (Line line : lines(cells)) {
      boolean last = declared.indexOf(line.declares()) == declared.lastIndexOf(line.declares());
      if (last && line.source().startsWith("var v") && !declared.contains(line.uses().get(0))) {
        Exchange refused = send("look", LOOK.formatted(line.declares()));
        assertThat(refused.text()).as("%s", log).contains("which no cell declares now");
        break;
      }
    }
    cells.add(at, cell);
  }

  private void compareWithANewSession() throws Exception {
    String looks =
        meaning().collections.keySet().stream().map(LOOK::formatted).collect(Collectors.joining());
    clearFiles();
    List<String> seen = ask(looks + RUN).lines().filter(it -> it.matches("v\\d* \\[.*")).toList();
    Map<String, List<Integer>> written = files();
    clearFiles();
    List<Map<String, String>> json =
        Stream.concat(cells.stream().map(Cell::source), Stream.of(looks + RUN))
            .map(source -> Map.of("cell_type", "code", "source", source))
            .toList();
    new ObjectMapper().writeValue(directory.resolve("new.ipynb").toFile(), Map.of("cells", json));
    String beamlab = Prompt.HOME.resolve("beamlab").toString();
    Process session = Prompt.process(directory, List.of(beamlab, "run", "new.ipynb")).start();
    List<String> output = session.inputReader().lines().toList();
    assertThat(session.waitFor()).as("%s", output).isZero();
    assertThat(seen)
        .as("%s", log)
        .isNotEmpty()
        .isEqualTo(output.stream().filter(it -> it.matches("v\\d* \\[.*")).toList());
    assertThat(written).as("%s", log).isEqualTo(files()).isEqualTo(results(meaning().files));
  }

  private void run(Cell cell) {
    assertThat(send(cell.id(), cell.source()).status()).as("%s", log).isEqualTo("ok");
  }

  /** In a new cell at the end. */
  private String ask(String source) {
    String id = lists ? "look" : "look" + ids++;
    Exchange answer = send(id, source);
    assertThat(answer.status()).as("%s", log).isEqualTo("ok");
    deleted.add(id);
    return answer.text();
  }

  private Exchange send(String id, String source) {
    if (lists) {
      List<List<String>> layout = new ArrayList<>();
      cells.forEach(cell -> layout.add(List.of(cell.id(), cell.source())));
      layout.add(List.of("look", id.equals("look") ? source : ""));
      kernel.list(layout);
    }
    Map<String, Object> metadata = Map.of("cellId", id, "deletedCells", List.copyOf(deleted));
    deleted.clear();
    Exchange exchange = kernel.client.finish(kernel.client.start(source, Map.of(), metadata));
    log.append("[%s] %s%n%s".formatted(id, source, exchange.text().indent(4)));
    return exchange;
  }

  private State meaning() {
    return NotebookModel.meaning(lines(cells)).orElseThrow();
  }

  private static Cell cell(List<Line> lines) {
    return new Cell("c" + ids++, lines);
  }

  private static List<Line> lines(List<Cell> cells) {
    return cells.stream().flatMap(cell -> cell.lines().stream()).toList();
  }

  private static Map<String, List<Integer>> results(Map<String, Supplier<List<Integer>>> lazy) {
    Map<String, List<Integer>> results = new TreeMap<>();
    lazy.forEach((name, values) -> results.put(name, values.get().stream().sorted().toList()));
    return results;
  }

  private static void clearFiles() throws IOException {
    FileUtils.cleanDirectory(Files.createDirectories(directory.resolve("out")).toFile());
  }

  private static Map<String, List<Integer>> files() throws IOException {
    Map<String, List<Integer>> files = new TreeMap<>();
    for (File file : directory.resolve("out").toFile().listFiles(File::isFile)) {
      List<String> lines = Files.readAllLines(file.toPath());
      files.put(file.getName(), lines.stream().map(Integer::valueOf).sorted().toList());
    }
    return files;
  }
}
