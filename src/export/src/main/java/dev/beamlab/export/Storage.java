package dev.beamlab.export;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.export.Script.Member;
import dev.beamlab.export.Uses.Timing;
import dev.beamlab.export.Uses.Use;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * Where each variable lives in the job. In a session all are static fields, which on a worker would
 * be 0 or null. So each becomes a local that lambdas capture; or a field of the job, which is
 * serialized with the functions; or, where neither will do, a constant that each worker builds.
 */
final class Storage {
  private static final Pattern FUNCTION =
      Pattern.compile("(?s)[\\w.]*(Fn|Fn\\w+|Function|PTransform|Comparator)\\b.*");

  private final Script script;
  private final Selection selection;
  private final Set<Variable> statics = new LinkedHashSet<>();
  private final Set<Variable> fields = new LinkedHashSet<>();
  private final Set<Member> instanceMembers = new HashSet<>();

  Storage(Script script, Selection selection) {
    this.script = script;
    this.selection = selection;
    for (Member member : selection.members()) {
      if (!mayBeInner(member)) {
        named(member.code(), script.end())
            .forEach(each -> makeStatic(each, member + " uses " + each));
      }
    }
    for (Variable variable : selection.variables()) {
      if (selection.onWorkers().contains(variable)
          && !isSerializable(variable.value())
          && !isLambda(variable)) {
        makeStatic(variable, "a step reads " + variable + ", which cannot be serialized");
      }
    }
    selection.variables().stream()
        .filter(variable -> !statics.contains(variable) && !mayBeLocal(variable))
        .forEach(fields::add);
    for (Member member : selection.members()) {
      if (named(member.code(), script.end()).anyMatch(fields::contains)) {
        instanceMembers.add(member);
      }
    }
    statics.forEach(this::requireSettledWhenRead);
  }

  Set<Variable> statics() {
    return statics;
  }

  Set<Variable> fields() {
    return fields;
  }

  boolean isStatic(Member member) {
    return !instanceMembers.contains(member);
  }

  /** Whether the line builds a constant. */
  boolean isStatic(Line line) {
    return statics.stream().anyMatch(variable -> changes(line, variable));
  }

  /** The lines that give the variable another value, as opposed to changing the one that it has. */
  List<Line> assignments(Variable variable) {
    return selection.lines().stream()
        .filter(
            line ->
                variable.equals(line.target())
                    || uses(line, variable).anyMatch(Use::assigned)
                    || (line.entry().writes().containsKey(variable)
                        && !line.entry().writes().get(variable).inPlace()))
        .toList();
  }

  /** Whether the line sets a variable, once and for all, to a literal: it can then go first. */
  boolean isSetting(Line line) {
    Variable target = line.target();
    return target != null
        && !statics.contains(target)
        && line.code().roots().get(0) instanceof LiteralTree
        && assignments(target).size() == 1;
  }

  /** Whether the variable holds a lambda that a cast will make serializable. */
  boolean needsCast(Variable variable) {
    return selection.onWorkers().contains(variable)
        && !statics.contains(variable)
        && isLambda(variable)
        && !(variable.value() instanceof Serializable);
  }

  private boolean isLambda(Variable variable) {
    List<Line> assignments = assignments(variable);
    return !assignments.isEmpty()
        && assignments.stream()
            .map(line -> line.code().roots().get(0).getKind())
            .allMatch(kind -> kind == Tree.Kind.LAMBDA_EXPRESSION);
  }

  private boolean changes(Line line, Variable variable) {
    return variable.equals(line.target())
        || script.writers(variable, line.number() + 1).contains(line);
  }

  private boolean mayBeLocal(Variable variable) {
    for (Member member : selection.members()) {
      if (member.code().uses().free().stream()
          .anyMatch(use -> script.variable(use, script.end()).equals(Optional.of(variable)))) {
        return false;
      }
    }
    if (variable.since() < 0) {
      return true;
    }
    List<Line> assignments = assignments(variable);
    if (assignments.isEmpty() || !variable.equals(assignments.get(0).target())) {
      return false;
    }
    Line first = assignments.get(0);
    for (Line line : selection.lines()) {
      boolean captured = uses(line, variable).anyMatch(use -> use.timing() != Timing.NOW);
      boolean early = line.number() <= first.number() && uses(line, variable).findAny().isPresent();
      if ((captured && assignments.size() > 1) || (early && !isSetting(first))) {
        return false;
      }
    }
    return true;
  }

  private Stream<Use> uses(Line line, Variable variable) {
    return line.code().uses().free().stream()
        .filter(use -> script.variable(use, line.number()).equals(Optional.of(variable)));
  }

  /** The variables that the code names, and those that its classes and methods do. */
  private Stream<Variable> named(Code code, int number) {
    return script.withMembers(code).stream()
        .flatMap(
            each ->
                each.uses().free().stream()
                    .flatMap(
                        use ->
                            script
                                .variable(use, each.equals(code) ? number : script.end())
                                .stream()));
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
    for (Line line : selection.lines()) {
      if (changes(line, variable)) {
        boolean readsFiles =
            script.withMembers(line.code()).stream()
                .anyMatch(code -> code.text().matches("(?s).*\\b(Files\\.|File(Reader|InputS)).*"));
        if (!line.entry().steps().isEmpty() || readsFiles) {
          throw Refusal.at(
              line,
              why + ", and a worker could not build it for itself from this:",
              "Give the value to the class or function that needs it, in a form that is Serializable.");
        }
        named(line.code(), line.number()).forEach(each -> makeStatic(each, why));
        if (line.target() != null && selection.variables().contains(line.target())) {
          makeStatic(line.target(), why);
        }
        line.entry().writes().keySet().stream()
            .filter(selection.variables()::contains)
            .forEach(each -> makeStatic(each, why));
      }
    }
  }

  /** Constants are built before any step is, so no step may have seen one half built. */
  private void requireSettledWhenRead(Variable variable) {
    List<Line> lines = selection.lines();
    List<Line> changes = lines.stream().filter(line -> changes(line, variable)).toList();
    for (Line line : lines) {
      if (changes.size() > 1
          && !isStatic(line)
          && line.number() < changes.get(changes.size() - 1).number()
          && uses(line, variable).anyMatch(use -> use.timing() == Timing.NOW)) {
        throw Refusal.at(
            line,
            "the variable " + variable + " has changed since this read it:",
            "Re-run that, and the steps built on it.");
      }
    }
  }

  /** An element's class must not hold the job, and a record or a static method cannot. */
  private static boolean mayBeInner(Member member) {
    return !(member.code().roots().get(0) instanceof ClassTree type)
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

  private static boolean isSerializable(@Nullable Object value) {
    try (ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream())) {
      out.writeObject(value);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
