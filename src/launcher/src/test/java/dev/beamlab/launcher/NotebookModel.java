package dev.beamlab.launcher;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Generated statements, each with what it means when a notebook is run from top to bottom. */
final class NotebookModel {
  /** The variables and definitions so far, and the files that a run would write. */
  static final class State {
    final Map<String, Integer> numbers = new HashMap<>();
    final Map<String, Supplier<List<Integer>>> collections = new TreeMap<>();
    final Map<String, Supplier<List<Integer>>> files = new TreeMap<>();
  }

  /** {@code vary} gives the same statement after an edit. */
  record Line(
      String source,
      List<String> uses,
      String declares,
      Consumer<State> meaning,
      Supplier<Line> vary) {}

  private final Random random;
  private final String directory;
  private int names;

  NotebookModel(Random random, String directory) {
    this.random = random;
    this.directory = directory;
  }

  /** What a notebook means; empty if it uses a name before any cell declares it. */
  static Optional<State> meaning(List<Line> lines) {
    State state = new State();
    Set<String> declared = new HashSet<>();
    for (Line line : lines) {
      if (!declared.containsAll(line.uses())) {
        return Optional.empty();
      }
      declared.add(line.declares());
      line.meaning().accept(state);
    }
    return Optional.of(state);
  }

  List<Line> opening() {
    Line pipeline = fixed("var p = Pipeline.create();", "p");
    return List.of(
        pipeline, number("limit"), number("bonus"), helper(), doFn(), box(), source(), set());
  }

  /** A new statement that builds on one of these collections. */
  Line any(List<String> collections) {
    String input = collections.get(random.nextInt(collections.size()));
    return switch (random.nextInt(12)) {
      case 0 -> number("limit");
      case 1 -> assignment(random.nextBoolean() ? "limit" : "bonus");
      case 2 -> step(input, input, false);
      case 3 -> addition();
      case 4, 5, 6 -> write(input, "f" + names++);
      default -> step("v" + names++, input, true);
    };
  }

  private Line fixed(String source, String name) {
    return new Line(source, List.of(), name, state -> {}, () -> fixed(source, name));
  }

  private Line defining(String name, String source, int n, Supplier<Line> vary) {
    return new Line(source, List.of(), name, state -> state.numbers.put(name, n), vary);
  }

  private Line number(String name) {
    int n = 3 + random.nextInt(20);
    return defining(name, "int " + name + " = " + n + ";", n, () -> number(name));
  }

  private Line assignment(String name) {
    int n = 3 + random.nextInt(20);
    return new Line(
        name + " = " + n + ";",
        List.of(name),
        "",
        it -> it.numbers.put(name, n),
        () -> assignment(name));
  }

  private Line set() {
    return defining("odd", "var odd = new TreeSet<Integer>();", 0, this::set);
  }

  /** The set is kept as bits. */
  private Line addition() {
    int n = random.nextInt(8);
    return new Line(
        "odd.add(" + n + ");",
        List.of("odd"),
        "",
        state -> state.numbers.merge("odd", 1 << n, (a, b) -> a | b),
        this::addition);
  }

  private Line helper() {
    int n = random.nextInt(4);
    String test = random.nextBoolean() ? "greaterThan(" + n + ")" : "by(n -> n > " + n + ")";
    String source =
        "PCollection<Integer> trim(PCollection<Integer> in) { return in.apply(Filter.%s); }";
    return defining("trim", source.formatted(test), n, this::helper);
  }

  private Line doFn() {
    int n = random.nextInt(4);
    boolean field = random.nextBoolean();
    String source =
        "class Shift extends DoFn<Integer, Integer> { %s @ProcessElement public void go(@Element"
            + " Integer n, OutputReceiver<Integer> out) { out.output(n + %s); } }";
    return defining(
        "Shift",
        source.formatted(field ? "int by = " + n + ";" : "", field ? "by" : n),
        n,
        this::doFn);
  }

  private Line box() {
    int n = random.nextInt(3);
    String source =
        n == 0
            ? "record Box(int n) { int total() { return n; } }"
            : "record Box(int n, int m%d) { Box(int n) { this(n, %1$d); } int total() { return n + m%1$d; } }"
                .formatted(n);
    return defining("Box", source, n, this::box);
  }

  private Line source() {
    List<Integer> values = random.ints(6, 0, 12).boxed().toList();
    return new Line(
        "var v = p.apply(Create.of(" + values.toString().replaceAll("[\\[\\]]", "") + "));",
        List.of("p"),
        "v",
        state -> state.collections.put("v", () -> values),
        this::source);
  }

  private Line step(String name, String input, boolean declares) {
    int n = random.nextInt(5);
    String ints = ".apply(MapElements.into(TypeDescriptors.integers()).via(%s))";
    int kind = random.nextInt(9);
    String uses =
        List.of("limit", "trim", "Shift", "bonus", "Box", "odd", "p", "p", "limit").get(kind);
    String value =
        switch (kind) {
          case 0, 8 -> input + ".apply(Filter.lessThan(limit))";
          case 1 -> "trim(" + input + ")";
          case 2 -> input + ".apply(ParDo.of(new Shift()))";
          case 3 -> input + ints.formatted("n -> n + bonus");
          case 4 ->
              input
                  + ".apply(MapElements.into(TypeDescriptor.of(Box.class)).via(n -> new Box(n)))"
                  + ints.formatted("Box::total");
          case 5 -> input + ".apply(Filter.greaterThanEq(odd.size()))";
          case 6 -> input + ints.formatted("n -> n + " + n);
          default -> input;
        };
    Consumer<State> meaning =
        state -> {
          Supplier<List<Integer>> from = state.collections.get(input);
          // A value is taken as the step is built, and a function reads its variables as it runs.
          int then = state.numbers.getOrDefault(uses, 0);
          Function<Integer, Stream<Integer>> each =
              x ->
                  switch (kind) {
                    case 0, 8 -> Stream.of(x).filter(it -> it < then);
                    case 1 -> Stream.of(x).filter(it -> it > state.numbers.get(uses));
                    case 2, 3, 4 -> Stream.of(x + state.numbers.get(uses));
                    case 5 -> Stream.of(x).filter(it -> it >= Integer.bitCount(then));
                    case 6 -> Stream.of(x + n);
                    default -> Stream.of(x);
                  };
          state.collections.put(name, () -> from.get().stream().flatMap(each).toList());
        };
    return new Line(
        (declares ? "var " : "") + name + " = " + value + ";",
        List.of(input, uses),
        name,
        meaning,
        () -> step(name, input, declares));
  }

  private Line write(String input, String file) {
    return new Line(
        "%s.apply(ToString.elements()).apply(TextIO.write().to(%s + \"%s\").withoutSharding());"
            .formatted(input, directory, file),
        List.of(input),
        "",
        state -> state.files.put(file, state.collections.get(input)),
        () -> write(input, "f" + names++));
  }
}
