package dev.beamlab.code.graph;

import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.graph.SessionSource.Definition;
import dev.beamlab.code.journal.Transcript;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.code.source.ParsedCode;
import dev.beamlab.code.source.Uses.Timing;
import dev.beamlab.code.source.Uses.Use;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The statements, definitions and variables that some statements need, and no others. It does not
 * judge them: one may have failed, or have effects that should not be repeated.
 */
public final class Dependencies {
  private record Read(Object subject, Timing timing, int number) {}

  private final SessionSource session;
  private final Set<Statement> statements = new LinkedHashSet<>();
  private final Set<Definition> definitions = new LinkedHashSet<>();
  private final Set<Variable> variables = new LinkedHashSet<>();
  private final Set<Variable> onWorkers;

  private final Set<Read> done = new HashSet<>();

  /** {@code onWorkers} are the variables that the steps' functions are known to reach. */
  public Dependencies(SessionSource session, Set<Variable> onWorkers) {
    this.session = session;
    this.onWorkers = new LinkedHashSet<>(onWorkers);
  }

  /** Adds a statement, such as the one that applied a step, and all that it needs. */
  public void add(Statement statement) {
    if (statements.add(statement)) {
      follow(statement.code(), Timing.NOW, statement.number(), statement.number());
    }
  }

  /** Adds all that made a variable what it is now. */
  public void add(Variable variable) {
    read(variable, Timing.NOW, session.end());
  }

  /** In the order that they ran. */
  public List<Statement> statements() {
    return statements.stream().sorted(Comparator.comparingInt(Statement::number)).toList();
  }

  /** In the order that they were declared. */
  public List<Definition> definitions() {
    List<String> order =
        session.transcript().declarations().stream().map(Transcript.Declaration::name).toList();
    return definitions.stream().sorted(Comparator.comparing(d -> order.indexOf(d.name()))).toList();
  }

  /** Those that something reads or assigns to by name. */
  public Set<Variable> variables() {
    return variables;
  }

  /** Those that are read while a job runs. */
  public Set<Variable> onWorkers() {
    return onWorkers;
  }

  /** That of the statements, then that of the definitions. */
  public Stream<ParsedCode> code() {
    return Stream.concat(
        statements().stream().map(Statement::code), definitions().stream().map(Definition::code));
  }

  /**
   * @param scope the number of the entry whose variables the names mean
   * @param number that of the entry that runs the code, or makes the function
   */
  private void follow(ParsedCode code, Timing least, int scope, int number) {
    for (Use use : code.uses().free()) {
      Timing timing = use.timing().compareTo(least) > 0 ? use.timing() : least;
      Optional<Variable> variable = session.variable(use, scope);
      if (variable.isPresent()) {

        read(variable.get(), timing, number);
        continue;
      }
      for (Definition definition : session.definitions(use)) {
        definitions.add(definition);
        if (done.add(new Read(definition, timing, number))) {
          follow(definition.code(), timing, session.end(), number);
        }
      }
    }
  }

  private void read(Variable variable, Timing timing, int number) {
    variables.add(variable);
    if (variable.since() < 0 || !done.add(new Read(variable, timing, number))) {
      return;
    }
    List<Statement> writers = new ArrayList<>();
    if (timing == Timing.ON_WORKERS) {
      onWorkers.add(variable);
    } else {
      writers.addAll(session.writers(variable, number));
      // A step that was given the object holds it, and so sees what happens to it later.
      session.laterChanges(variable, number).forEach(this::add);
    }
    if (timing != Timing.NOW && (writers.isEmpty() || onWorkers.contains(variable))) {
      writers.addAll(session.writers(variable, session.end()));
    }
    for (Statement writer : writers) {
      add(writer);
      if (timing != Timing.ON_WORKERS && writer.entry().steps().isEmpty()) {
        followFunctions(writer, number);
      }
    }
  }

  /** A variable may hold a function, which reads other variables as they are when it is called. */
  private void followFunctions(Statement writer, int number) {
    if (writer.entry().writes().values().stream()
        .anyMatch(write -> write.state().sight() != Fingerprint.Sight.DATA)) {
      session
          .named(writer.code(), writer.number(), use -> use.timing() == Timing.WHEN_CALLED)
          .forEach(variable -> read(variable, Timing.WHEN_CALLED, number));
    }
  }
}
