package dev.beamlab.code.graph;

import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.VariableUse;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Journal;
import dev.beamlab.code.journal.Transcript;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.code.source.ParsedCode;
import dev.beamlab.code.source.ParsedCode.Form;
import dev.beamlab.code.source.Uses.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The whole session, parsed as it is asked for, and what changed each variable. */
public final class SessionSource {
  /** A class or a method. */
  public record Definition(String name, boolean isMethod, ParsedCode code) {
    @Override
    public String toString() {
      return (isMethod ? "method " : "class ") + name;
    }
  }

  /** Changes source before its names are followed, so that what it takes out is not needed. */
  public interface Rewriter {
    default Statement rewrite(Statement typed) {
      return typed;
    }

    /** {@code queries} has the tables of each SQL query that the code may have made. */
    default ParsedCode rewrite(ParsedCode typed, Map<String, List<String>> queries) {
      return typed;
    }

    /** The variables that rewritten code may name, and that no statement sets. */
    default List<Variable> given() {
      return List.of();
    }

    /** Whether a value will be given as it is now, so that what changed it is not needed. */
    default boolean isGiven(@Nullable Object value) {
      return false;
    }
  }

  /** How Beam's own objects are changed, which the journal does not look into. */
  private static final Pattern CONFIGURES =
      Pattern.compile(
          "set(Coder|RowSchema|Schema|TypeDescriptor|Name|IsBoundedInternal"
              + "|WindowingStrategyInternal)|register[A-Z]\\w*");

  private final Transcript transcript;
  private final Journal journal;
  private final Rewriter rewriter;
  private final List<Entry> entries;
  private final Map<Entry, Statement> statements = new HashMap<>();
  private final Map<String, List<Definition>> definitions = new HashMap<>();

  public SessionSource(Transcript transcript, Rewriter rewriter) {
    this.transcript = transcript;
    this.journal = transcript.journal();
    this.entries = journal.entries();
    this.rewriter = rewriter;
  }

  public Transcript transcript() {
    return transcript;
  }

  /** The number that follows the last entry's. */
  public int end() {
    return entries.size();
  }

  public Statement statement(Entry entry) {
    return statements.computeIfAbsent(entry, e -> rewriter.rewrite(Statement.of(e, journal)));
  }

  /** From now on this stands for its entry. */
  public void replace(Statement statement) {
    statements.put(statement.entry(), statement);
  }

  /** The variable that a name means to the entry of this number. */
  public Optional<Variable> variable(Use use, int number) {
    if (use.isMethod()) {
      return Optional.empty();
    }
    return rewriter.given().stream()
        .filter(given -> given.name().equals(use.name()))
        .findAny()
        .or(() -> journal.variable(use.name(), number));
  }

  /** The class that a name means, or the methods. */
  public List<Definition> definitions(Use use) {
    return definitions.computeIfAbsent(use.name(), this::parse).stream()
        .filter(definition -> definition.isMethod() == use.isMethod())
        .toList();
  }

  /** The code, then every class and method that it leads to. */
  public List<ParsedCode> withDefinitions(ParsedCode code) {
    List<ParsedCode> all = new ArrayList<>(List.of(code));
    Set<Definition> seen = new HashSet<>();
    for (int i = 0; i < all.size(); i++) {
      for (Use use : all.get(i).uses().free()) {
        definitions(use).stream()
            .filter(seen::add)
            .forEach(definition -> all.add(definition.code()));
      }
    }
    return all;
  }

  /** The variables of some of the uses in the code of this entry, and in all that it leads to. */
  public Stream<Variable> named(ParsedCode code, int number, Predicate<Use> uses) {
    List<Variable> named = new ArrayList<>();
    for (ParsedCode each : withDefinitions(code)) {
      int scope = each.equals(code) ? number : end();
      each.uses().free().stream()
          .filter(uses)
          .forEach(u -> variable(u, scope).ifPresent(named::add));
    }
    return named.stream();
  }

  /** The statements that made a variable what it was before this entry, latest first. */
  public List<Statement> writers(Variable variable, int before) {
    List<Statement> writers = new ArrayList<>();
    for (int i = Math.min(before, end()) - 1; i >= Math.max(0, variable.since()); i--) {
      Entry entry = entries.get(i);
      boolean seen = entry.writes().containsKey(variable);
      if (seen || changesUnseen(entry, variable)) {
        writers.add(statement(entry));
        if (seen && variable.equals(statement(entry).target())) {
          break;
        }
      }
    }
    return writers;
  }

  /** The statements after this number that changed the very object that the variable held then. */
  List<Statement> laterChanges(Variable variable, int after) {
    List<Statement> changes = new ArrayList<>();
    for (Entry entry : entries.subList(Math.min(after + 1, end()), end())) {
      Entry.Write write = entry.writes().get(variable);
      if (write != null && !write.inPlace()) {
        break;
      } else if (write != null && write.state().sight() != Fingerprint.Sight.PARTIAL) {
        changes.add(statement(entry));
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
        || last.state().sight() == Fingerprint.Sight.DATA
        || rewriter.isGiven(last.value())
        || journal.running().equals(Optional.of(entry))) {
      return false;
    }
    Statement statement = statement(entry);
    List<ParsedCode> reached = withDefinitions(statement.code());
    if (last.state().sight() == Fingerprint.Sight.PARTIAL
        && named(statement.code(), entry.number(), use -> true).anyMatch(variable::equals)
        && mayChange(entry, variable)) {
      return true;
    }
    // With steps of its own, a statement is taken to configure those.
    return entry.steps().isEmpty()
        && reached.stream()
            .flatMap(code -> code.calls().stream())
            .anyMatch(CONFIGURES.asMatchPredicate())
        && configured(statement).contains(variable);
  }

  /** The variables that it names, and those that they were taken from, as a registry is. */
  private Set<Variable> configured(Statement statement) {
    Set<Variable> named = new LinkedHashSet<>();
    for (ParsedCode code : withDefinitions(statement.code())) {
      code.uses().free().forEach(use -> variable(use, statement.number()).ifPresent(named::add));
    }
    for (Variable variable : List.copyOf(named)) {
      if (variable.since() >= 0 && entries.get(variable.since()).steps().isEmpty()) {
        for (Use use : statement(entries.get(variable.since())).code().uses().free()) {
          variable(use, variable.since()).ifPresent(named::add);
        }
      }
    }
    return named;
  }

  /** An object that is handed to a library may be changed by it. */
  private boolean mayChange(Entry entry, Variable variable) {
    VariableUse use = new VariableUse(journal.codeOf(entry));

    return Stream.concat(use.changed().keySet().stream(), use.exposed().stream())
        .anyMatch(field -> field.getName().equals(variable.name()));
  }

  private List<Definition> parse(String name) {
    Map<String, List<String>> queries = new LinkedHashMap<>();
    entries.stream()
        .filter(entry -> entry.source().contains(name))
        .forEach(entry -> queries.putAll(entry.queries()));
    return transcript.declarations().stream()
        .filter(each -> each.name().equals(name))
        .map(
            each ->
                new Definition(
                    name,
                    each.isMethod(),
                    rewriter.rewrite(new ParsedCode(Form.MEMBER, each.source()), queries)))
        .toList();
  }
}
