package dev.beamlab.export;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.beamlab.code.Holders;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.State;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.export.Script.Member;
import dev.beamlab.export.Uses.Use;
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
final class JobSource {
  /** A value that the job should have at some point, if it is built as the session was. */
  record Probe(Line line, Variable variable, State state) {}

  /** Starts each line that is there only for the check. */
  static final String PROBE = "/*$probe*/";

  private final Script script;
  private final Selection selection;
  private final Storage storage;
  private final JobOptions settings;
  private final Naming naming;
  private final String everything;
  private final List<Probe> probes = new ArrayList<>();
  private final Set<Variable> declared = new HashSet<>();
  private final Set<String> inputs = new HashSet<>();
  private boolean remote;

  JobSource(
      Script script, Selection selection, Storage storage, JobOptions settings, Naming naming) {
    this.script = script;
    this.selection = selection;
    this.storage = storage;
    this.settings = settings;
    this.naming = naming;
    everything = selection.code().map(Code::text).collect(Collectors.joining("\n"));
  }

  List<Probe> probes() {
    return probes;
  }

  /** The local paths that it reads, whether or not they are options. */
  Set<String> inputs() {
    return inputs;
  }

  /** Whether it names a file in a remote store, other than to write it. */
  boolean readsRemotely() {
    return remote || settings.set().stream().anyMatch(option -> Paths.isRemote(option.typed()));
  }

  /** The constants, and then the job's fields. */
  String variables() {
    StringBuilder source = new StringBuilder();
    Set<Variable> whole = new HashSet<>();
    for (Variable variable : storage.statics()) {
      List<Line> assignments = storage.assignments(variable);
      if (assignments.size() == 1 && variable.equals(assignments.get(0).target())) {
        whole.add(variable);
      } else {
        source.append("private static %s %s;\n".formatted(type(variable), naming.of(variable)));
      }
    }
    for (Line line : selection.lines()) {
      Variable target = line.target();
      if (storage.isStatic(line)) {
        String value = text(line.code(), line, false);
        source.append(line.comment());
        if (target != null && whole.contains(target)) {
          source.append(
              "private static final %s %s = %s;\n"
                  .formatted(type(target), naming.of(target), value));
        } else {
          source.append("static {\n").append(statement(line, value)).append("\n}\n");
        }
      }
    }
    source.append(
        storage.fields().stream().anyMatch(selection.onWorkers()::contains)
            ? "\n// Functions that read these hold this object, which takes the values to the workers.\n"
            : "\n");
    for (Variable field : storage.fields()) {
      String stays = selection.onWorkers().contains(field) ? "" : "transient ";
      source.append("private %s%s %s;\n".formatted(stays, type(field), naming.of(field)));
    }
    return source.toString();
  }

  /** The statements of the method that builds the pipeline. */
  String statements() {
    StringBuilder source = new StringBuilder();
    for (Variable given : List.of(script.pipeline, script.options)) {
      if (storage.fields().stream().anyMatch(field -> naming.of(field).equals(naming.of(given)))) {
        source.append("this.%s = %1$s;\n".formatted(naming.of(given)));
      }
    }
    List<Line> lines = selection.lines();
    for (Variable constant : storage.statics()) {
      lines.stream()
          .filter(line -> line.entry().writes().containsKey(constant))
          .reduce((earlier, later) -> later)
          .ifPresent(last -> source.append(probe(last, constant)));
    }
    List<Line> ordered = new ArrayList<>(lines.stream().filter(storage::isSetting).toList());
    lines.stream().filter(line -> !storage.isSetting(line)).forEach(ordered::add);
    for (Line line : ordered) {
      if (!storage.isStatic(line) && !naming.isGiven(line)) {
        String statement = statement(line, text(line.code(), line, true));
        boolean apart = statement.length() > 90 || statement.contains("\n");
        source.append(apart ? "\n" : "").append(line.comment()).append(statement).append('\n');
        for (Variable changed : line.entry().writes().keySet()) {
          boolean known = declared.contains(changed) || storage.fields().contains(changed);
          if (known
              && script.writers(changed, line.number() + 1).stream().allMatch(lines::contains)) {
            source.append(probe(line, changed));
          }
        }
        source.append(apart ? "\n" : "");
      }
    }
    return source.toString();
  }

  /** The session's classes and methods. */
  String members() {
    return selection.members().stream().map(this::member).collect(Collectors.joining("\n\n"));
  }

  /** As it can be written in a declaration. */
  String type(Variable variable) {
    return variable.equals(script.options)
        ? naming.options()
        : Holders.userNames(variable.type())
            .replaceAll("^<anonymous class \\w+ (.*)>$", "$1")
            .replaceAll("&[\\w.]+(<[^<>]*(<[^<>]*>[^<>]*)*>)?", "");
  }

  private String statement(Line line, String source) {
    String value = source;
    Variable target = line.target();
    if (target == null) {
      return value;
    }
    String name = naming.of(target);
    if (storage.needsCast(target)) {
      value = "(" + type(target) + " & java.io.Serializable) " + value;
    }
    if (storage.fields().contains(target)
        || storage.statics().contains(target)
        || declared.contains(target)) {
      return name + " = " + value + ";";
    } else if (!naming.isUsed(target) && isStatement(line.code().roots().get(0))) {
      return value + ";";
    }
    declared.add(target);
    // A later value may be of another class than the first.
    boolean asTyped =
        !line.type().isEmpty()
            && (!line.type().equals("var") || storage.assignments(target).size() == 1);
    return (asTyped ? line.type() : type(target)) + " " + name + " = " + value + ";";
  }

  private static boolean isStatement(Tree expression) {
    return expression
        .getKind()
        .name()
        .matches("METHOD_INVOCATION|NEW_CLASS|.*ASSIGNMENT|.*CREMENT");
  }

  private String probe(Line line, Variable variable) {
    Entry.Write write = line.entry().writes().get(variable);
    if (write == null || write.state().sight() != State.Sight.DATA) {
      return "";
    }
    probes.add(new Probe(line, variable, write.state()));
    return "%s $probe.accept(%d, %s);\n".formatted(PROBE, probes.size() - 1, naming.of(variable));
  }

  private String member(Member member) {
    Code code = member.code();
    Tree root = code.roots().get(0);
    boolean isClass = root instanceof ClassTree;
    ModifiersTree modifiers =
        root instanceof ClassTree type ? type.getModifiers() : ((MethodTree) root).getModifiers();
    // jshell makes every declaration public and static, whatever was typed.
    StringBuilder wanted = new StringBuilder();
    modifiers.getAnnotations().forEach(each -> wanted.append(code.text(each)).append('\n'));
    wanted.append(isClass ? "public " : "");
    boolean implied = isClass && root.getKind() != Tree.Kind.CLASS;
    wanted.append(storage.isStatic(member) && !implied ? "static " : "");
    modifiers.getFlags().stream()
        .map(Object::toString)
        .filter(flag -> !flag.matches("public|protected|private|static"))
        .forEach(flag -> wanted.append(flag).append(' '));
    int start = code.span(root).start();
    Edits edits = edits(code, null, false);
    int end = code.isTyped(modifiers) ? Math.max(start, code.span(modifiers).end()) : start;
    String above = code.text().substring(0, start);
    String kept = above.strip().startsWith("/**") || !above.matches("(?s).*[=\";].*") ? above : "";
    edits.replace(new Span(code.span(root).end(), code.text().length()), "");
    // An edit at the first token must not be taken for part of this one.
    return kept + wanted + edits.applyTo(code.text()).substring(end);
  }

  private String text(Code code, Line line, boolean hasOptions) {
    return edits(code, line, hasOptions).applyTo(code.text());
  }

  private Edits edits(Code code, @Nullable Line line, boolean hasOptions) {
    Edits edits = new Edits();
    Map<String, String> older = line == null ? Map.of() : importsSinceReplaced(line.entry());
    for (Use use : code.uses().free()) {
      Optional<Variable> variable =
          script.variable(use, line == null ? script.end() : line.number());
      if (variable.isPresent()) {
        edits.replace(use.span(), naming.of(variable.get()));
      } else if (older.containsKey(use.name()) && script.members(use).isEmpty()) {
        edits.replace(use.span(), older.get(use.name()));
      }
    }
    for (TreePath path : code.find(LiteralTree.class)) {
      Object value = ((LiteralTree) path.getLeaf()).getValue();
      Variable target =
          line != null && code.roots().contains(path.getLeaf()) ? line.target() : null;
      String name = target == null ? "" : target.name();
      Paths.Role role = Paths.of(path, name, everything);
      boolean passing = settings.scratch().holds(value);
      role = passing && role == Paths.Role.NONE ? Paths.Role.OUTPUT : role;
      if (role == Paths.Role.INPUT) {
        inputs.add((String) value);
      }
      remote |= role != Paths.Role.OUTPUT && Paths.isRemote(value);
      boolean setting =
          line != null
              && target != null
              && storage.isSetting(line)
              && name.matches("[a-z][a-z0-9_]\\w*|[a-z]")
              && target.type().matches("String|int|long|double|boolean")
              && JobOptions.canHold(value);
      if (hasOptions
          && Uses.timing(path) == Uses.Timing.NOW
          && (setting || role != Paths.Role.NONE)) {
        String wanted = setting ? name : role == Paths.Role.OUTPUT ? "output" : "input";
        if (target != null && target.type().equals("double") && value instanceof Number number) {
          value = number.doubleValue();
        }
        String getter = Names.capital(settings.add(wanted, value, role).name());
        edits.replace(
            code.span(path.getLeaf()), naming.of(script.options) + ".get" + getter + "()");
      } else if (passing) {
        throw Refusal.at(
            Code.quote(code.text()),
            "this uses the scratch directory, which goes with the session:",
            "Give it the path as an argument, from the statement that applies the step.");
      } else if (role == Paths.Role.INPUT) {
        edits.replace(code.span(path.getLeaf()), Names.literal(Paths.absolute((String) value)));
      }
    }
    return edits;
  }

  /** The full names of the classes that the entry imported, and whose names now mean others. */
  private Map<String, String> importsSinceReplaced(Entry entry) {
    Map<String, String> older = new HashMap<>();
    for (String imported : entry.imports()) {
      if (!imported.endsWith("*") && !script.transcript().imports().contains(imported)) {
        older.put(imported.replaceAll(".*\\.", ""), imported.replace("static ", ""));
      }
    }
    return older;
  }
}
