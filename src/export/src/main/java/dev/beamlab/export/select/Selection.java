package dev.beamlab.export.select;

import dev.beamlab.code.LibraryCall;
import dev.beamlab.code.Piece;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.code.VariableUse;
import dev.beamlab.code.graph.Dependencies;
import dev.beamlab.code.graph.SessionSource;
import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Journal;
import dev.beamlab.code.journal.Transcript;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.session.Session;
import dev.beamlab.session.steps.Step;
import java.lang.reflect.Field;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the graph what some outputs need, and refuses what a job could not do again. */
public final class Selection {

  public final List<JobOutput> outputs;
  public final List<Step> steps;
  public final ScratchDirectory scratch;
  public final SessionSource source;
  public final ExportCall call;

  /** What the steps' functions can reach. */
  public final ReachableCode reach;

  private final Journal journal;
  private final VerbRemover verbs;
  private final Set<Statement> fixed = new HashSet<>();

  /** For the snippet that is running, which has asked for these outputs. */
  /** {@code leading} counts the arguments of {@code export} that come before the outputs. */
  public Selection(Session session, Transcript transcript, List<JobOutput> outputs, int leading) {
    this.outputs = outputs;
    steps =
        outputs.stream()
            .flatMap(output -> output.steps().stream())
            .distinct()
            .sorted(Comparator.comparingLong(Step::sequence))
            .toList();
    journal = transcript.journal();
    scratch = new ScratchDirectory(session.scratchDirectory());
    verbs = new VerbRemover(transcript, outputs.get(0).value().getPipeline().getOptions(), scratch);
    source = new SessionSource(transcript, verbs);
    call = ExportCall.of(outputs, leading, journal, verbs, session.snippets());
    List<Piece> code = steps.stream().flatMap(step -> step.code().stream()).toList();
    reach = ReachableCode.inSession(session.holders(), code);
    Field changed = new VariableUse(reach).changed().keySet().stream().findFirst().orElse(null);
    if (changed != null) {
      throw Refusal.of(
          "a step changes the variable " + changed.getName() + ", and workers do not share it.",
          "Count with Metrics.counter, or send the value to an output.");
    }
  }

  /** What the job is made of, given the values that have been fixed so far. */
  public Dependencies needs() {
    Dependencies needs = follow();
    // The latest first, since a value that is fixed needs nothing that came before it.
    List<Statement> statements = needs.statements();
    for (int i = statements.size() - 1; i >= 0; i--) {
      if (effectOf(statements.get(i)).isPresent() && fix(statements.get(i))) {
        return needs();
      }
    }

    statements.forEach(this::requireRepeatable);
    requireOneOrder(needs);
    needs.definitions().forEach(each -> verbs.requirePlain(each.code(), each));
    statements.forEach(this::refuseOtherWrites);
    return needs;
  }

  /** Makes a statement stand for the value that it gave; false if it cannot, or does already. */
  public boolean fix(Statement statement) {
    Optional<Statement> constant = Literals.constant(statement).filter(c -> !isFixed(statement));
    constant.ifPresent(source::replace);
    constant.ifPresent(fixed::add);
    return constant.isPresent();
  }

  public boolean isFixed(Statement statement) {
    return fixed.contains(statement);
  }

  private Dependencies follow() {
    Set<Variable> onWorkers =
        journal.variables().values().stream()
            .filter(variable -> reach.variables().contains(variable.field()))
            .collect(Collectors.toSet());
    Dependencies needs = new Dependencies(source, onWorkers);
    for (Step step : steps) {
      Entry entry = journal.applierOf(step).orElse(null);
      if (entry == null || (entry.equals(call.entry()) && call.arguments().isEmpty())) {
        throw Refusal.of(
            "step " + step + " was applied by the statement that calls export.",
            "Call export in a statement of its own.");
      } else if (!entry.equals(call.entry())) {
        needs.add(source.statement(entry));
      }
    }
    call.arguments().forEach(needs::add);
    for (Variable result : call.results().values()) {
      if (call.arguments().stream().noneMatch(argument -> result.equals(argument.target()))) {
        needs.add(result);
      }
    }
    return needs;
  }

  /** A job runs its statements in the order that they last ran, which must be the notebook's. */
  private void requireOneOrder(Dependencies needs) {
    String advice = "Run the cells again from the top, or give each variable a name of its own.";
    for (Statement statement : needs.statements()) {
      if (statement.entry().isOutOfOrder()) {
        throw Refusal.at(
            statement, "this uses a variable that another cell has set since:", advice);
      }
    }
    Stream.concat(needs.onWorkers().stream(), call.results().values().stream())
        .filter(Variable::isDisplaced)
        .forEach(
            variable -> {
              throw Refusal.of("another cell has set " + variable + " since.", advice);
            });
  }

  private void requireRepeatable(Statement statement) {
    Optional<String> effect = effectOf(statement);
    if (effect.isPresent()) {
      throw Refusal.at(
          statement,
          "the job needs this, and would call " + effect.get() + " each time it is built:",
          "Do that in a statement of its own, or in a DoFn, and re-run the rest.");
    } else if (statement.entry().failed()) {
      throw Refusal.at(
          statement,
          "the job needs what this did before it failed:",
          "Mend it and run it again, with the declarations of the variables that it changed.");
    } else if (statement.code().roots().isEmpty()) {
      throw Refusal.at(
          statement,
          "running this changed " + statement.entry().writes().keySet() + ", which the job reads:",
          "Workers do not share variables. Use Metrics, or an output, in the step that changes it.");
    }
    verbs.requirePlain(statement.code(), statement);
  }

  /** The first call in a statement of the session, or in what it calls, that writes files. */
  private Optional<String> effectOf(Statement statement) {
    return codeOf(statement)
        .flatMap(code -> code.effects().sideEffect())
        .map(LibraryCall::describe);
  }

  /**
   * What a statement runs when the job is built; empty if it stands for a value, or is an argument.
   */
  public Optional<ReachableCode> codeOf(Statement statement) {
    return isFixed(statement) || call.arguments().contains(statement)
        ? Optional.empty()
        : Optional.of(journal.codeOf(statement.entry()));
  }

  private void refuseOtherWrites(Statement statement) {
    for (Entry.Applied applied : statement.entry().steps()) {
      if (applied.isWrite() && steps.stream().noneMatch(s -> s.equals(applied.step().get()))) {
        throw Refusal.at(
            statement,
            "the job needs this, which also applies the write \"" + applied.name() + "\":",
            "Give that write to export too, or apply it in a statement of its own.");
      }
    }
  }
}
