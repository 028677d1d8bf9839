package dev.beamlab.export;

import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Journal;
import dev.beamlab.code.journal.State;
import dev.beamlab.code.journal.Transcript;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.export.Code.Form;
import dev.beamlab.export.Uses.Use;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** The whole session as plain Beam, parsed as it is asked for, and what changed each variable. */
final class Script {
  /** A class or a method. */
  record Member(String name, boolean isMethod, Code code) {
    @Override
    public String toString() {
      return (isMethod ? "method " : "class ") + name;
    }
  }

  /** What the job's {@code build} method is given. */
  final Variable pipeline = new Variable(VerbRemover.PIPELINE, Pipeline.class.getName(), -1);

  final Variable options = new Variable("$options", "", -1);

  /** How Beam's own objects are changed, which the journal does not look into. */
  private static final Pattern CONFIGURES =
      Pattern.compile(
          "set(Coder|RowSchema|Schema|TypeDescriptor|Name|IsBoundedInternal"
              + "|WindowingStrategyInternal)|register[A-Z]\\w*");

  private final Transcript transcript;
  private final Journal journal;
  private final PipelineOptions jobOptions;
  private final VerbRemover plain;
  private final List<Entry> entries;
  private final Map<Entry, Line> lines = new HashMap<>();
  private final Map<String, List<Member>> members = new HashMap<>();

  Script(Transcript transcript, Pipeline job, Scratch scratch) {
    this.transcript = transcript;
    this.journal = transcript.journal();
    this.entries = journal.entries();
    this.jobOptions = job.getOptions();
    Set<String> pipelines =
        journal.variables().values().stream()
            .filter(variable -> variable.value() instanceof Pipeline)
            .map(Variable::name)
            .collect(Collectors.toSet());
    plain = new VerbRemover(verbs(transcript), pipelines, scratch);
  }

  Transcript transcript() {
    return transcript;
  }

  VerbRemover plain() {
    return plain;
  }

  /** The number that follows the last entry's. */
  int end() {
    return entries.size();
  }

  Line line(Entry entry) {
    Line line = lines.get(entry);
    if (line == null) {
      line = Line.of(entry, journal);
      Variable target = line.target();
      if (target != null && isJobOptions(target, entry)) {
        String type = target.type();
        boolean general = type.matches("(.*\\.)?PipelineOptions");
        line = line.with(Line.expression(options + (general ? "" : ".as(" + type + ".class)")));
      }
      line = line.with(plain.of(line.code(), entry.queries()));
      lines.put(entry, line);
    }
    return line;
  }

  /** From now on this stands for its entry. */
  void replace(Line line) {
    lines.put(line.entry(), line);
  }

  /** The variable that a name means to the entry of this number. */
  Optional<Variable> variable(Use use, int number) {
    if (use.isMethod()) {
      return Optional.empty();
    } else if (use.name().equals(pipeline.name()) || use.name().equals(options.name())) {
      return Optional.of(use.name().equals(pipeline.name()) ? pipeline : options);
    }
    return journal.variable(use.name(), number);
  }

  /** The class that a name means, or the methods. */
  List<Member> members(Use use) {
    return members.computeIfAbsent(use.name(), this::parse).stream()
        .filter(member -> member.isMethod() == use.isMethod())
        .toList();
  }

  /** The code, then every class and method that it leads to. */
  List<Code> withMembers(Code code) {
    List<Code> all = new ArrayList<>(List.of(code));
    Set<Member> seen = new HashSet<>();
    for (int i = 0; i < all.size(); i++) {
      for (Use use : all.get(i).uses().free()) {
        members(use).stream().filter(seen::add).forEach(member -> all.add(member.code()));
      }
    }
    return all;
  }

  /** The lines that made a variable what it was before the entry of this number, latest first. */
  List<Line> writers(Variable variable, int before) {
    List<Line> writers = new ArrayList<>();
    for (int i = Math.min(before, end()) - 1; i >= Math.max(0, variable.since()); i--) {
      Entry entry = entries.get(i);
      boolean seen = entry.writes().containsKey(variable);
      if (seen || changesUnseen(entry, variable)) {
        writers.add(line(entry));
        if (seen && variable.equals(line(entry).target())) {
          break;
        }
      }
    }
    return writers;
  }

  /** The lines after this number that changed the very object that the variable held then. */
  List<Line> laterChanges(Variable variable, int after) {
    List<Line> changes = new ArrayList<>();
    for (Entry entry : entries.subList(Math.min(after + 1, end()), end())) {
      Entry.Write write = entry.writes().get(variable);
      if (write != null && !write.inPlace()) {
        break;
      } else if (write != null && write.state().sight() == State.Sight.DATA) {
        changes.add(line(entry));
      }
    }
    return changes;
  }

  private boolean changesUnseen(Entry entry, Variable variable) {
    Entry.Write last = null;
    for (int i = entry.number() - 1; last == null && i >= variable.since(); i--) {
      last = entries.get(i).writes().get(variable);
    }
    if (last == null
        || entry.failed()
        || last.state().sight() == State.Sight.DATA
        || isJobOptions(last.value())
        || journal.running().equals(Optional.of(entry))) {
      return false;
    }
    Line line = line(entry);
    List<Code> reached = withMembers(line.code());
    if (last.state().sight() == State.Sight.PARTIAL
        && reached.stream()
            .flatMap(code -> code.uses().free().stream())
            .filter(use -> use.mayChange() && use.timing() != Uses.Timing.ON_WORKERS)
            .anyMatch(use -> variable(use, entry.number()).equals(Optional.of(variable)))) {
      return true;
    }
    // With steps of its own, a line is taken to configure those.
    return entry.steps().isEmpty()
        && reached.stream()
            .flatMap(code -> code.calls().stream())
            .anyMatch(CONFIGURES.asMatchPredicate())
        && configured(line).contains(variable);
  }

  /** The variables that a line names, and those that they were taken from, as a registry is. */
  private Set<Variable> configured(Line line) {
    Set<Variable> named = new LinkedHashSet<>();
    for (Code code : withMembers(line.code())) {
      code.uses().free().forEach(use -> variable(use, line.number()).ifPresent(named::add));
    }
    for (Variable variable : List.copyOf(named)) {
      if (variable.since() >= 0 && entries.get(variable.since()).steps().isEmpty()) {
        for (Use use : line(entries.get(variable.since())).code().uses().free()) {
          variable(use, variable.since()).ifPresent(named::add);
        }
      }
    }
    return named;
  }

  private boolean isJobOptions(Variable variable, Entry entry) {
    Entry.Write write = entry.writes().get(variable);
    return write != null && isJobOptions(write.value());
  }

  private boolean isJobOptions(@Nullable Object value) {
    return value instanceof PipelineOptions
        && Proxy.isProxyClass(value.getClass())
        && Proxy.getInvocationHandler(value).equals(Proxy.getInvocationHandler(jobOptions));
  }

  private List<Member> parse(String name) {
    Map<String, List<String>> queries = new LinkedHashMap<>();
    entries.stream()
        .filter(entry -> entry.source().contains(name))
        .forEach(entry -> queries.putAll(entry.queries()));
    return transcript.declarations().stream()
        .filter(each -> each.name().equals(name))
        .map(
            each ->
                new Member(
                    name, each.isMethod(), plain.of(new Code(Form.MEMBER, each.source()), queries)))
        .toList();
  }

  /** Whether an import is of something that only a session has. */
  static boolean isSessions(String imported) {
    return imported.matches("(static )?dev\\.beamlab\\.(?!library\\.).*");
  }

  private static Set<String> verbs(Transcript transcript) {
    Set<String> verbs = new HashSet<>();
    for (String imported : transcript.imports()) {
      if (isSessions(imported) && imported.matches("static .*\\.\\*")) {
        try {
          for (Method verb :
              Class.forName(imported.replaceAll("static |\\.\\*", "")).getMethods()) {
            if (Modifier.isStatic(verb.getModifiers())) {
              verbs.add(verb.getName());
            }
          }
        } catch (ClassNotFoundException nested) {
          // Not a class of verbs. The compiler will name whatever the job uses of it.
        }
      }
    }
    transcript.declarations().stream()
        .filter(Transcript.Declaration::isMethod)
        .forEach(method -> verbs.remove(method.name()));
    return verbs;
  }
}
