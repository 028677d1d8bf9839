package dev.beamlab.export.rewrite;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.graph.Dependencies;
import dev.beamlab.code.graph.SessionSource;
import dev.beamlab.code.graph.SessionSource.Definition;
import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.code.source.ParsedCode;
import dev.beamlab.code.source.Uses.Timing;
import dev.beamlab.code.source.Uses.Use;
import dev.beamlab.export.select.Refusal;
import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import org.apache.commons.lang3.SerializationException;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where each variable lives in the job. In a session all are static fields, which on a worker would
 * be 0 or null. So each becomes a local that lambdas capture; or a field of the job, which is
 * serialized with the functions; or, where neither will do, a constant that each worker builds.
 */
final class VariableHomes {
  private static final Pattern FUNCTION =
      Pattern.compile("(?s)[\\w.]*(Fn|Fn\\w+|Function|PTransform|Comparator)\\b.*");

  final Set<Variable> statics = new LinkedHashSet<>();
  final Set<Variable> fields = new LinkedHashSet<>();
  private final SessionSource session;
  private final Dependencies needs;

  VariableHomes(SessionSource session, Dependencies needs) {
    this.session = session;
    this.needs = needs;
    for (Definition definition : needs.definitions()) {
      if (!mayBeInner(definition)) {
        named(definition.code(), session.end())
            .forEach(each -> makeStatic(each, definition + " uses " + each));
      }
    }
    for (Variable variable : needs.variables()) {
      if (needs.onWorkers().contains(variable)
          && !isSerializable(variable.value())
          && !isLambda(variable)) {
        makeStatic(variable, "a step reads " + variable + ", which cannot be serialized");
      }
    }
    needs.variables().stream()
        .filter(variable -> !statics.contains(variable) && !mayBeLocal(variable))
        .forEach(fields::add);

    statics.forEach(this::requireSettledWhenRead);
  }

  boolean isStatic(Definition definition) {
    return named(definition.code(), session.end()).noneMatch(fields::contains);
  }

  /** Whether the statement builds a constant. */
  boolean isStatic(Statement statement) {
    return statics.stream().anyMatch(variable -> changes(statement, variable));
  }

  /** The statements that give the variable another value, and do not only change its own. */
  List<Statement> assignments(Variable variable) {
    return needs.statements().stream()
        .filter(
            statement ->
                variable.equals(statement.target())
                    || uses(statement, variable).anyMatch(Use::assigned)
                    || (statement.entry().writes().containsKey(variable)
                        && !statement.entry().writes().get(variable).inPlace()))
        .toList();
  }

  /** Whether it sets a variable, once and for all, to a literal: it can then go first. */
  boolean isSetting(Statement statement) {
    Variable target = statement.target();
    return target != null
        && !statics.contains(target)
        && statement.code().roots().get(0) instanceof LiteralTree
        && assignments(target).size() == 1;
  }

  /** Whether the variable holds a lambda that a cast will make serializable. */
  boolean needsCast(Variable variable) {
    return needs.onWorkers().contains(variable)
        && !statics.contains(variable)
        && isLambda(variable)
        && !(variable.value() instanceof Serializable);
  }

  private boolean isLambda(Variable variable) {
    List<Statement> assignments = assignments(variable);
    return !assignments.isEmpty()
        && assignments.stream()
            .map(statement -> statement.code().roots().get(0).getKind())
            .allMatch(kind -> kind == Tree.Kind.LAMBDA_EXPRESSION);
  }

  private boolean changes(Statement statement, Variable variable) {
    return variable.equals(statement.target())
        || session.writers(variable, statement.number() + 1).contains(statement);
  }

  private boolean mayBeLocal(Variable variable) {
    for (Definition definition : needs.definitions()) {
      if (definition.code().uses().free().stream()
          .anyMatch(use -> session.variable(use, session.end()).equals(Optional.of(variable)))) {
        return false;
      }
    }
    if (variable.since() < 0) {
      return true;
    }
    List<Statement> assignments = assignments(variable);
    if (assignments.isEmpty() || !variable.equals(assignments.get(0).target())) {
      return false;
    }
    Statement first = assignments.get(0);
    for (Statement statement : needs.statements()) {
      boolean captured = uses(statement, variable).anyMatch(use -> use.timing() != Timing.NOW);
      boolean early =
          statement.number() <= first.number() && uses(statement, variable).findAny().isPresent();
      if ((captured && assignments.size() > 1) || (early && !isSetting(first))) {
        return false;
      }
    }
    return true;
  }

  private Stream<Use> uses(Statement statement, Variable variable) {
    return statement.code().uses().free().stream()
        .filter(use -> session.variable(use, statement.number()).equals(Optional.of(variable)));
  }

  /** The variables that the code names, and those that its classes and methods do. */
  private Stream<Variable> named(ParsedCode code, int number) {
    return session.named(code, number, use -> true);
  }

  private void makeStatic(Variable variable, String why) {
    if (!statics.add(variable)) {
      return;
    }
    String fix =
        "Copy what the step needs into a plain variable, or build it in a DoFn's @Setup method.";
    if (variable.since() < 0) {
      throw Refusal.of(why + ", and workers have no pipeline or options in a variable.", fix);
    }
    for (Statement statement : needs.statements()) {
      if (changes(statement, variable)) {
        boolean readsFiles =
            session.transcript().journal().codeOf(statement.entry()).effects().readsFiles();
        if (!statement.entry().steps().isEmpty() || readsFiles) {
          throw Refusal.at(
              statement,
              why + ", and a worker could not build it for itself from this:",
              "Give the value to the class or function that needs it, in a form that is Serializable.");
        }
        named(statement.code(), statement.number()).forEach(each -> makeStatic(each, why));
        if (statement.target() != null && needs.variables().contains(statement.target())) {
          makeStatic(statement.target(), why);
        }
        statement.entry().writes().keySet().stream()
            .filter(needs.variables()::contains)
            .forEach(each -> makeStatic(each, why));
      }
    }
  }

  /** Constants are built before any step is, so no step may have seen one half built. */
  private void requireSettledWhenRead(Variable variable) {
    List<Statement> statements = needs.statements();
    List<Statement> changes =
        statements.stream().filter(statement -> changes(statement, variable)).toList();
    for (Statement statement : statements) {
      if (changes.size() > 1
          && !isStatic(statement)
          && statement.number() < changes.get(changes.size() - 1).number()
          && uses(statement, variable).anyMatch(use -> use.timing() == Timing.NOW)) {
        throw Refusal.at(
            statement,
            "the variable " + variable + " has changed since this read it:",
            "Re-run that, and the steps built on it.");
      }
    }
  }

  /** An element's class must not hold the job, and a record or a static method cannot. */
  private static boolean mayBeInner(Definition definition) {
    return !(definition.code().roots().get(0) instanceof ClassTree type)
        || (type.getKind() == Tree.Kind.CLASS
            && Stream.concat(
                    Stream.ofNullable(type.getExtendsClause()), type.getImplementsClause().stream())
                .anyMatch(parent -> FUNCTION.matcher(parent.toString()).matches())
            && type.getMembers().stream()
                .noneMatch(
                    each ->
                        each instanceof MethodTree method
                            && method.getModifiers().getFlags().contains(Modifier.STATIC)));
  }

  /** Whether serializing it works, and loses nothing, such as a transient field. */
  private static boolean isSerializable(@Nullable Object value) {
    try {
      // It looks for classes in this thread's loader too.
      Object copy = SerializationUtils.clone(new Object[] {value})[0];
      return Fingerprint.of(copy).isLike(Fingerprint.of(value));
    } catch (SerializationException e) {
      return false;
    }
  }
}
