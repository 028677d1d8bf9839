package dev.beamlab.code.program;

import dev.beamlab.code.Holders;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.AppliedStep;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Variable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs statements again, each with its variables as they are in its place. */
final class Reruns {
  private final Program program;
  private final SnippetRunner runner;
  private final Holders holders;
  private final Set<String> touched = new LinkedHashSet<>();
  private final List<String> rebuilt = new ArrayList<>();

  Reruns(Program program, SnippetRunner runner) {
    this.program = program;
    this.runner = runner;
    this.holders = program.holders;
  }

  List<String> takeRebuilt() {
    List<String> taken = rebuilt.stream().distinct().toList();
    rebuilt.clear();
    return taken;
  }

  /** Throws if it is known that a statement cannot run again. */
  void check(Typed statement) {
    // Unlike a variable, a static field cannot be put back as it was in the statement's place.
    List<Typed> order = program.bindings().order();
    if (statement.readsStatics()
        && (program.bindings().staticsAbove(statement).size() < statement.sawStatics.size()
            || order.stream().skip(order.indexOf(statement)).anyMatch(Typed::setsStatics))) {
      throw new OutOfDate(
          statement,
          "is out of date, and reads a static field or a property that may have been set since",
          "Set that as it should be, and run it again yourself.");
    }
    // What edited code reads and does is seen once it has been compiled.
    if (statement.isReading() || !statement.footprint.isEdited(holders)) {
      requireRepeatable(program, statement, Objects.requireNonNull(statement.entry));
      statement.saw.forEach(
          (name, seen) -> {
            if (program.bindings().of(name, statement) == null) {
              throw OutOfDate.missing(statement, name, seen.by);
            }
          });
    }
  }

  /** A statement has been compiled, and is about to run again in place of its old steps. */
  static void start(Program program, Typed statement, Entry compiled) {
    try {
      requireRepeatable(program, statement, compiled);
    } catch (OutOfDate objection) {
      statement.objection = objection;
      throw objection;
    }
    statement.steps().forEach(AppliedStep::retire);
  }

  /** Throws if this form of a statement does more than build steps, or draw its look again. */
  private static void requireRepeatable(Program program, Typed statement, Entry compiled) {
    boolean redraws = statement.isAgain && statement.isReading() && statement.isUnnamed();
    Optional<String> act = act(program.journal.codeOf(compiled), redraws);
    if (act.isPresent() || (statement.isReading() && !redraws)) {
      Set<Typed> makers = new LinkedHashSet<>();
      statement.set.values().stream()
          .filter(each -> each.inPlace)
          .forEach(each -> makers.add(program.bindings().origin(each).by));
      throw new OutOfDate(
          statement,
          "is out of date, and is not run again for you because it " + act.orElse("looks"),
          makers.isEmpty()
              ? "Run it again yourself."
              : "Run it again yourself, after the declaration of what it changes:\n"
                  + makers.iterator().next().quoted());
    }
  }

  private static Optional<String> act(ReachableCode code, boolean looks) {
    return code.effects()
        .act(looks)
        .map(call -> "calls " + call.describe())
        .or(() -> Footprint.staticSetBy(code).map(field -> "sets " + field));
  }

  void run(Typed statement) {
    Entry before = Objects.requireNonNull(statement.entry);
    List<Setting> inputs =
        statement.saw.keySet().stream()
            .flatMap(name -> Stream.ofNullable(program.bindings().of(name, statement)))
            .toList();
    install(inputs);
    boolean fits =
        fits(before) && inputs.stream().allMatch(it -> it.hasTypeOf(statement.saw.get(it.name())));
    touched.addAll(statement.set.keySet());
    statement.isAgain = true;
    statement.objection = null;
    program.begin(statement);
    Optional<String> failure;
    try {
      failure = fits ? runner.call(() -> invoke(before)) : runner.enter(source(before));
    } finally {
      program.end();
      statement.isAgain = false;
    }
    if (statement.objection != null) {
      throw statement.objection;
    } else if (failure.isPresent()) {
      throw new OutOfDate(
          statement
              + " is out of date, and fails as the code now stands:\n"
              + statement.quoted()
              + "\n"
              + failure.get().indent(2).stripTrailing(),
          "Mend it and run it again"
              + before.steps().stream()
                  .skip(Math.max(0, before.steps().size() - 1))
                  .map(it -> ", or drop(\"" + it.name() + "\")")
                  .collect(Collectors.joining())
              + ".");
    }
    statement.repeats |= !statement.sharesPipelineWith(before.steps());
    statement.isLeftBehind = false;
    touched.addAll(statement.set.keySet());
    dropAgain(statement, before);
    if (!statement.isReading()) {
      statement.steps().forEach(step -> rebuilt.add(step.name()));
    }
  }

  /** Makes this definition the one that jshell has. */
  void define(String form, Typed definition) {
    Typed now = program.defined.get(form);
    if (now == null || !now.source.equals(definition.source)) {
      Optional<String> failure = program.enterAside(definition.source, runner);
      if (failure.isPresent()) {
        throw new OutOfDate(definition, "no longer compiles", failure.get());
      }
    }
    program.defined.put(form, definition);
  }

  /** Gives each variable that value, and if it has since had another type, that type. */
  void install(List<Setting> settings) {
    // jshell undeclares a variable whose initializer a new type breaks, so all types come first.
    for (int pass = 0; pass < 2; pass++) {
      for (Setting setting : settings) {
        if (!isDeclared(setting)) {
          program.enterAside(setting.variable.type() + " " + setting.name() + ";", runner);
        }
      }
    }
    for (Setting setting : settings) {
      touched.add(setting.name());
      if (!isDeclared(setting)) {
        throw new OutOfDate(
            setting.by, "gave " + setting.name() + " a type that it has lost", "Run it again.");
      }
      Field field = holders.variable(setting.name()).orElseThrow();
      boolean other = !setting.equals(program.held.put(setting.name(), setting));
      if (other || (!field.getType().isPrimitive() && Holders.valueOf(field) != setting.value())) {
        program.journal.restore(field, setting.value(), Objects.requireNonNull(setting.by.entry));
      }
    }
  }

  /** Gives the variables that were set here what the user last gave them, as now rebuilt. */
  void putBack() {
    for (String name : List.copyOf(touched)) {
      Typed last = program.shown.get(name);
      Setting setting = last == null || !last.live ? null : last.set.get(name);
      boolean inPlace =
          setting != null && (setting.equals(program.held.get(name)) && isDeclared(setting));
      try {
        if (setting != null && !setting.isCollected() && !inPlace) {
          install(List.of(setting));
        }
      } catch (OutOfDate lost) {
        // Whatever asks for that variable is told why.
      }
    }
    touched.clear();
  }

  boolean isInstalled(Setting setting) {
    return isDeclared(setting)
        && Objects.equals(
            setting.value(), holders.variable(setting.name()).map(Holders::valueOf).orElse(null));
  }

  private boolean isDeclared(Setting setting) {
    return holders.variable(setting.name()).isPresent()
        && program
            .journal
            .variable(setting.name(), Integer.MAX_VALUE)
            .filter(now -> now.type().equals(setting.variable.type()))
            .isPresent();
  }

  /** Whether its class can be run as it is, which saves nearly all of the time. */
  private boolean fits(Entry entry) {
    return program.journal.isStillCompiled(entry)
        && !holders.isSuperseded(entry.holderName())
        && holders.namedBy(entry.holderName()).stream().noneMatch(holders::isSuperseded);
  }

  private @Nullable Object invoke(Entry entry) throws Exception {
    Class<?> holder = holders.load(entry.holderName());
    Method code = holder.getMethod(Holders.SNIPPET_METHOD);
    code.setAccessible(true);
    Variable declared = entry.declared();
    String type = declared == null ? null : declared.type();
    return program.run(entry.source(), holder, type, entry.imports(), () -> code.invoke(null));
  }

  /** A source that declares the same variable, and only that one. */
  private String source(Entry entry) {
    Variable declared = entry.declared();
    if (declared == null) {
      return entry.source();
    }
    Statement statement = Statement.of(entry, program.journal);
    return statement.type() + " " + declared.name() + " = " + statement.code().text() + ";";
  }

  /** What the user dropped or replaced stays out. */
  private static void dropAgain(Typed statement, Entry before) {
    List<Entry.Applied> now = statement.applied();
    if (now.size() != before.steps().size()) {
      List<String> names =
          statement.dropped.stream().mapToObj(i -> before.steps().get(i).name()).toList();
      statement.dropped.clear();
      IntStream.range(0, now.size())
          .filter(i -> names.contains(now.get(i).name()))
          .forEach(statement.dropped::set);
    }
    statement.dropped.stream().forEach(i -> now.get(i).current().ifPresent(AppliedStep::retire));
  }
}
