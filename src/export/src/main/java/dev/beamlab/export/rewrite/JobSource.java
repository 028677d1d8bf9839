package dev.beamlab.export.rewrite;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.Holders;
import dev.beamlab.code.graph.Dependencies;
import dev.beamlab.code.graph.SessionSource;
import dev.beamlab.code.graph.SessionSource.Definition;
import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.code.source.Edits;
import dev.beamlab.code.source.ParsedCode;
import dev.beamlab.code.source.Span;
import dev.beamlab.code.source.Uses.Use;
import dev.beamlab.export.select.Selection;
import dev.beamlab.export.select.VerbRemover;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the selection as the members of one class. What it adds has its full name, for now. */
public final class JobSource {
  /** A value that the job should have at some point, if it is built as the session was. */
  public record Probe(Statement statement, Variable variable, Fingerprint state) {}

  /** Starts each line that is there only for the check. */
  public static final String PROBE = "/*$probe*/";

  private static final String CODE = "(?s).*[=\";].*";

  private final Selection selection;
  private final SessionSource session;
  private final Dependencies needs;
  private final VariableHomes homes;
  private final LiteralEdits literals;
  private final JobIdentifiers naming;
  private final List<Probe> probes = new ArrayList<>();
  private final Set<Variable> declared = new HashSet<>();

  JobSource(
      Selection selection,
      Dependencies needs,
      VariableHomes homes,
      LiteralEdits literals,
      JobIdentifiers naming) {
    this.selection = selection;
    this.session = selection.source;
    this.needs = needs;
    this.homes = homes;
    this.literals = literals;
    this.naming = naming;
  }

  public List<Probe> probes() {
    return probes;
  }

  /** The constants, and then the job's fields. */
  String variables() {
    StringBuilder source = new StringBuilder();
    Set<Variable> whole = new HashSet<>();
    for (Variable variable : homes.statics) {
      List<Statement> assignments = homes.assignments(variable);
      if (assignments.size() == 1 && variable.equals(assignments.get(0).target())) {
        whole.add(variable);
      } else {
        source.append("private static %s %s;\n".formatted(type(variable), naming.of(variable)));
      }
    }
    for (Statement statement : needs.statements()) {
      Variable target = statement.target();
      if (homes.isStatic(statement)) {
        String value = text(statement.code(), statement, false);
        source.append(comment(statement));
        if (target != null && whole.contains(target)) {
          source.append(
              "private static final %s %s = %s;\n"
                  .formatted(type(target), naming.of(target), value));
        } else {
          source.append("static {\n").append(written(statement, value)).append("\n}\n");
        }
      }
    }
    source.append(
        homes.fields.stream().anyMatch(needs.onWorkers()::contains)
            ? "\n// Functions that read these hold this object, which takes the values to the workers.\n"
            : "\n");
    for (Variable field : homes.fields) {
      String stays = needs.onWorkers().contains(field) ? "" : "transient ";
      source.append("private %s%s %s;\n".formatted(stays, type(field), naming.of(field)));
    }
    return source.toString();
  }

  /** The statements of the method that builds the pipeline. */
  String statements() {
    StringBuilder source = new StringBuilder();
    for (Variable given : List.of(VerbRemover.PIPELINE, VerbRemover.OPTIONS)) {
      if (homes.fields.stream().anyMatch(field -> naming.of(field).equals(naming.of(given)))) {
        source.append("this.%s = %1$s;\n".formatted(naming.of(given)));
      }
    }
    List<Statement> statements = needs.statements();
    for (Variable constant : homes.statics) {
      statements.stream()
          .filter(statement -> statement.entry().writes().containsKey(constant))
          .reduce((earlier, later) -> later)
          .ifPresent(last -> source.append(probe(last, constant)));
    }
    List<Statement> ordered =
        new ArrayList<>(statements.stream().filter(homes::isSetting).toList());
    statements.stream().filter(statement -> !homes.isSetting(statement)).forEach(ordered::add);
    for (Statement statement : ordered) {
      if (!homes.isStatic(statement) && !naming.isGiven(statement)) {
        String text = written(statement, text(statement.code(), statement, true));
        boolean apart = text.length() > 90 || text.contains("\n");
        source.append(apart ? "\n" : "").append(comment(statement)).append(text).append('\n');
        for (Variable changed : statement.entry().writes().keySet()) {
          boolean known = declared.contains(changed) || homes.fields.contains(changed);
          if (known
              && session.writers(changed, statement.number() + 1).stream()
                  .allMatch(statements::contains)) {
            source.append(probe(statement, changed));
          }
        }
        source.append(apart ? "\n" : "");
      }
    }
    return source.toString();
  }

  /** The session's classes and methods. */
  String definitions() {
    return needs.definitions().stream().map(this::definition).collect(Collectors.joining("\n\n"));
  }

  /** As it can be written in a declaration. */
  String type(Variable variable) {
    return variable.equals(VerbRemover.OPTIONS)
        ? naming.options
        : Holders.userNames(variable.type())
            .replaceAll("^<anonymous class \\w+ (.*)>$", "$1")
            .replaceAll("&[\\w.]+(<[^<>]*(<[^<>]*>[^<>]*)*>)?", "");
  }

  /** Code that was commented out is not wanted, and may hold what should stay in the session. */
  private String comment(Statement statement) {
    String above = statement.comment();
    return (above.isEmpty() || above.matches(CODE) ? "" : above + "\n")
        + (selection.isFixed(statement) ? "// The value that it had in the session.\n" : "");
  }

  private String written(Statement statement, String source) {
    String value = source;
    Variable target = statement.target();
    if (target == null) {
      return value;
    }
    String name = naming.of(target);
    if (homes.needsCast(target)) {
      value = "(" + type(target) + " & java.io.Serializable) " + value;
    }
    if (homes.fields.contains(target)
        || homes.statics.contains(target)
        || declared.contains(target)) {
      return name + " = " + value + ";";
    } else if (!naming.isUsed(target) && isStatement(statement.code().roots().get(0))) {
      return value + ";";
    }
    declared.add(target);
    // A later value may be of another class than the first.
    boolean asTyped =
        !statement.type().isEmpty()
            && (!statement.type().equals("var") || homes.assignments(target).size() == 1);
    return (asTyped ? statement.type() : type(target)) + " " + name + " = " + value + ";";
  }

  private static boolean isStatement(Tree expression) {
    return expression
        .getKind()
        .name()
        .matches("METHOD_INVOCATION|NEW_CLASS|.*ASSIGNMENT|.*CREMENT");
  }

  private String probe(Statement statement, Variable variable) {
    Entry.Write write = statement.entry().writes().get(variable);
    if (write == null || write.state().sight() != Fingerprint.Sight.DATA) {
      return "";
    }
    probes.add(new Probe(statement, variable, write.state()));
    return "%s $probe.accept(%d, %s);\n".formatted(PROBE, probes.size() - 1, naming.of(variable));
  }

  private String definition(Definition definition) {
    ParsedCode code = definition.code();
    Tree root = code.roots().get(0);
    boolean isClass = root instanceof ClassTree;
    ModifiersTree modifiers =
        root instanceof ClassTree type ? type.getModifiers() : ((MethodTree) root).getModifiers();
    // jshell makes every declaration public and static, whatever was typed.
    StringBuilder wanted = new StringBuilder();
    modifiers.getAnnotations().forEach(each -> wanted.append(code.text(each)).append('\n'));
    wanted.append(isClass ? "public " : "");
    boolean implied = isClass && root.getKind() != Tree.Kind.CLASS;
    wanted.append(homes.isStatic(definition) && !implied ? "static " : "");
    modifiers.getFlags().stream()
        .map(Object::toString)
        .filter(flag -> !flag.matches("public|protected|private|static"))
        .forEach(flag -> wanted.append(flag).append(' '));
    int start = code.span(root).start();
    Edits edits = edits(code, null, false);
    int end = code.isTyped(modifiers) ? Math.max(start, code.span(modifiers).end()) : start;
    String above = code.text().substring(0, start);
    String kept = above.strip().startsWith("/**") || !above.matches(CODE) ? above : "";
    edits.replace(new Span(code.span(root).end(), code.text().length()), "");
    // An edit at the first token must not be taken for part of this one.
    return kept + wanted + edits.applyTo(code.text()).substring(end);
  }

  private String text(ParsedCode code, Statement statement, boolean hasOptions) {
    return edits(code, statement, hasOptions).applyTo(code.text());
  }

  private Edits edits(ParsedCode code, @Nullable Statement statement, boolean hasOptions) {
    Edits edits = new Edits();
    Map<String, String> older =
        statement == null ? Map.of() : importsSinceReplaced(statement.entry());
    for (Use use : code.uses().free()) {
      Optional<Variable> variable =
          session.variable(use, statement == null ? session.end() : statement.number());
      if (variable.isPresent()) {
        edits.replace(use.span(), naming.of(variable.get()));
      } else if (older.containsKey(use.name()) && session.definitions(use).isEmpty()) {
        edits.replace(use.span(), older.get(use.name()));
      }
    }
    literals.rewrite(code, statement, hasOptions, edits);
    return edits;
  }

  /** The full names of the classes that the entry imported, and whose names now mean others. */
  private Map<String, String> importsSinceReplaced(Entry entry) {
    Map<String, String> older = new HashMap<>();
    for (String imported : entry.imports()) {
      if (!imported.endsWith("*") && !session.transcript().imports().contains(imported)) {
        older.put(imported.replaceAll(".*\\.", ""), imported.replace("static ", ""));
      }
    }
    return older;
  }
}
