package dev.beamlab.export;

import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.State;
import dev.beamlab.code.journal.Transcript;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.export.Script.Member;
import dev.beamlab.export.Uses.Timing;
import dev.beamlab.export.Uses.Use;
import dev.beamlab.session.steps.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lines, classes, methods and variables that some steps need, and no others. */
final class Selection {
  /** Building the job again, as the check does at once, would do these again. */
  private static final Pattern EFFECTS =
      Pattern.compile(
          "(.*\\.)?(Files\\.(write\\w*|delete\\w*|move|copy|createTemp\\w+|createFile|newOutputStream"
              + "|newBufferedWriter)|File\\.createTempFile|File(Writer|OutputStream)|PrintWriter"
              + "|RandomAccessFile|ProcessBuilder|FileSystems\\.(create|delete|rename|copy))");

  private record Read(Object subject, Timing timing, int number) {}

  private final Script script;
  private final Set<Line> lines = new LinkedHashSet<>();
  private final Set<Member> members = new LinkedHashSet<>();
  private final Set<Variable> variables = new LinkedHashSet<>();
  private final Set<Variable> onWorkers;
  private final Set<Read> done = new HashSet<>();
  private final Set<Line> constants;

  /**
   * @param onWorkers the variables that the steps' functions are known to reach
   * @param constants the lines that stand for a value; any that this makes so is added
   */
  Selection(
      Script script,
      Call call,
      Collection<Step> steps,
      Set<Variable> onWorkers,
      Set<Line> constants) {
    this.script = script;
    this.onWorkers = new LinkedHashSet<>(onWorkers);
    this.constants = constants;
    for (Step step : steps) {
      Entry entry =
          script
              .transcript()
              .journal()
              .applierOf(step)
              .filter(applier -> !applier.equals(call.entry()) || !call.lines().isEmpty())
              .orElseThrow(
                  () ->
                      Refusal.of(
                          "step " + step + " was applied by the statement that calls export.",
                          "Call export in a statement of its own."));
      if (!entry.equals(call.entry())) {
        need(script.line(entry));
      }
    }
    call.lines().forEach(this::need);
    for (Variable result : call.results().values()) {
      if (call.lines().stream().noneMatch(line -> result.equals(line.target()))) {
        read(result, Timing.NOW, script.end());
      }
    }
    refuseOtherWrites(steps);
  }

  /** In the order that they ran. */
  List<Line> lines() {
    return lines.stream().sorted(Comparator.comparingInt(Line::number)).toList();
  }

  /** In the order that they were declared. */
  List<Member> members() {
    List<String> order =
        script.transcript().declarations().stream().map(Transcript.Declaration::name).toList();
    return members.stream().sorted(Comparator.comparingInt(m -> order.indexOf(m.name()))).toList();
  }

  /** Those that something reads or assigns to by name. */
  Set<Variable> variables() {
    return variables;
  }

  /** Those that are read while the job runs, and so must get to the workers. */
  Set<Variable> onWorkers() {
    return onWorkers;
  }

  Stream<Code> code() {
    return Stream.concat(lines().stream().map(Line::code), members().stream().map(Member::code));
  }

  private void need(Line typed) {
    if (lines.contains(typed)) {
      return;
    }
    Line line = script.line(typed.entry()).equals(typed) ? withoutEffects(typed) : typed;
    if (!lines.add(line)) {
      return;
    }
    if (line.entry().failed()) {
      throw Refusal.at(
          line,
          "the job needs what this did before it failed:",
          "Mend it and run it again, with the declarations of the variables that it changed.");
    } else if (line.code().roots().isEmpty()) {
      throw Refusal.at(
          line,
          "running this changed " + line.entry().writes().keySet() + ", which the job reads:",
          "Workers do not share variables. Use Metrics, or an output, in the step that changes it.");
    }
    requirePlain(line.code(), line);
    follow(line.code(), Timing.NOW, line.number(), line.number());
  }

  /** A line that writes files stands for its value instead. */
  private Line withoutEffects(Line line) {
    Optional<String> effect =
        script.withMembers(line.code()).stream().flatMap(Selection::effects).findFirst();
    Optional<Line> constant = effect.isPresent() ? Constants.of(line) : Optional.empty();
    if (constant.isPresent()) {
      script.replace(constant.get());
      constants.add(constant.get());
      return constant.get();
    } else if (effect.isPresent()) {
      throw Refusal.at(
          line,
          "the job needs this, and would call " + effect.get() + " each time it is built:",
          "Do that in a statement of its own, or in a DoFn, and re-run the rest.");
    }
    return line;
  }

  private static Stream<String> effects(Code code) {
    return Stream.concat(
            code.find(MethodInvocationTree.class).stream(), code.find(NewClassTree.class).stream())
        .filter(path -> Uses.timing(path) != Timing.ON_WORKERS)
        .map(
            path ->
                path.getLeaf() instanceof NewClassTree made
                    ? made.getIdentifier().toString()
                    : ((MethodInvocationTree) path.getLeaf()).getMethodSelect().toString())
        .filter(EFFECTS.asMatchPredicate());
  }

  private void requirePlain(Code code, Object culprit) {
    String verb = script.plain().verbIn(code).orElse("");
    if (verb.equals("collect") || verb.equals("take")) {
      throw Refusal.at(
          culprit,
          "the job needs the result of " + verb + ", which only a session has:",
          "Keep the data in the pipeline, as a side input (View.asList()) or a join.");
    } else if (!verb.isEmpty()) {
      throw Refusal.at(
          culprit,
          "the job needs "
              + (verb.equals("magic$") ? "a magic" : verb)
              + ", which only a session has:",
          "Write it without, and re-run the steps built on it.");
    } else if (script.plain().runsPipeline(code)) {
      throw Refusal.at(
          culprit,
          "the job needs this, which runs the pipeline while it is being built:",
          "Apply the steps in one statement, and run them in another.");
    }
  }

  /**
   * @param scope the number of the entry whose variables the names mean
   * @param number that of the entry that runs the code, or makes the function
   */
  private void follow(Code code, Timing least, int scope, int number) {
    for (Use use : code.uses().free()) {
      Timing timing = use.timing().compareTo(least) > 0 ? use.timing() : least;
      Optional<Variable> variable = script.variable(use, scope);
      if (variable.isPresent()) {
        if (timing == Timing.ON_WORKERS
            && (use.assigned() || (use.fills() && isContainer(variable.get().value())))) {
          throw Refusal.of(
              "a step changes the variable " + use.name() + ", and workers do not share it.",
              "Count with Metrics.counter, or send the value to an output.");
        }
        read(variable.get(), timing, number);
        continue;
      }
      for (Member member : script.members(use)) {
        if (members.add(member)) {
          requirePlain(member.code(), member);
        }
        if (done.add(new Read(member, timing, number))) {
          follow(member.code(), timing, script.end(), number);
        }
      }
    }
  }

  private void read(Variable variable, Timing timing, int number) {
    variables.add(variable);
    if (variable.since() < 0 || !done.add(new Read(variable, timing, number))) {
      return;
    }
    List<Line> writers = new ArrayList<>();
    if (timing == Timing.ON_WORKERS) {
      onWorkers.add(variable);
    } else {
      writers.addAll(script.writers(variable, number));
      // A step that was given the object holds it, and so sees what happens to it later.
      script.laterChanges(variable, number).forEach(this::need);
    }
    if (timing != Timing.NOW && (writers.isEmpty() || onWorkers.contains(variable))) {
      writers.addAll(script.writers(variable, script.end()));
    }
    for (Line writer : writers) {
      need(writer);
      if (writer.entry().steps().isEmpty() && !constants.contains(script.line(writer.entry()))) {
        followFunctions(writer, timing, number);
      }
    }
  }

  /** A variable may hold a function, which reads other variables as they are when it is called. */
  private void followFunctions(Line writer, Timing timing, int number) {
    Timing called = timing == Timing.NOW ? Timing.WHEN_CALLED : timing;
    boolean data =
        writer.entry().writes().values().stream()
            .allMatch(write -> write.state().sight() == State.Sight.DATA);
    if (data) {
      return;
    }
    for (Code code : script.withMembers(writer.code())) {
      int scope = code.equals(writer.code()) ? writer.number() : script.end();
      for (Use use : code.uses().free()) {
        if (use.timing() == Timing.WHEN_CALLED && timing != Timing.ON_WORKERS) {
          script.variable(use, scope).ifPresent(variable -> read(variable, called, number));
        }
      }
    }
  }

  private static boolean isContainer(@Nullable Object value) {
    return value != null
        && (value instanceof Collection
            || value instanceof Map
            || value instanceof Appendable
            || value.getClass().isArray()
            || value.getClass().getPackageName().endsWith(".atomic"));
  }

  private void refuseOtherWrites(Collection<Step> steps) {
    for (Line line : lines()) {
      for (Entry.Applied applied : line.entry().steps()) {
        if (applied.isWrite() && !steps.contains(applied.step().get())) {
          throw Refusal.at(
              line,
              "the job needs this, which also applies the write \"" + applied.name() + "\":",
              "Give that write to export too, or apply it in a statement of its own.");
        }
      }
    }
  }
}
