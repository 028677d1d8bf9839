package dev.beamlab.code.program;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import dev.beamlab.code.source.ParsedCode;
import dev.beamlab.code.source.ParsedCode.Form;
import dev.beamlab.code.source.Uses.Use;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names in a statement's source. Parsing costs milliseconds, so its words are tried first. */
final class Names {
  private static final int MOST_PARSED = 5000;
  private static final int SOON_EDITED = 8;
  private static final Pattern WORD = Pattern.compile("\\p{javaJavaIdentifierPart}+");

  private final Program program;
  private final Map<String, List<Use>> parsed = new HashMap<>();

  Names(Program program) {
    this.program = program;
  }

  /** Starts the parser on another thread, once a session is long enough to be edited. */
  void warmUp(int statements) {
    if (statements == SOON_EDITED) {
      Thread thread = new Thread(() -> new ParsedCode(Form.STATEMENT, "a.b(c -> d);").uses());
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Those that it does not itself declare, but perhaps none that it is known to have read. */
  List<Use> uses(Typed statement) {
    if (statement.entry != null && words(statement).allMatch(word -> isKnown(word, statement))) {
      return List.of();
    } else if (parsed.size() > MOST_PARSED) {
      parsed.clear();
    }
    Form form = statement.defines == null ? Form.STATEMENT : Form.MEMBER;
    return parsed.computeIfAbsent(
        form + statement.source, unused -> new ParsedCode(form, statement.source).uses().free());
  }

  /** All the variables that it, or a definition that it leads to, could possibly name. */
  Set<String> possibleVariables(Typed statement) {
    Set<String> words = new HashSet<>(statement.saw.keySet());
    Deque<Typed> pending = new ArrayDeque<>(List.of(statement));
    while (!pending.isEmpty()) {
      words(pending.remove()).filter(words::add).flatMap(this::definitions).forEach(pending::add);
    }
    words.retainAll(program.held.keySet());
    return words;
  }

  List<Typed> definitions(Use use) {
    return definitions(use.name())
        .filter(each -> Objects.requireNonNull(each.defines).isMethod() == use.isMethod())
        .toList();
  }

  /** Whether a snippet that has yet to be compiled declares a class or a method. */
  static boolean isDefinition(String source) {
    return source.contains("{")
        && new ParsedCode(Form.MEMBER, source)
            .roots().stream()
                .limit(1)
                .anyMatch(
                    root ->
                        root instanceof ClassTree
                            || (root instanceof MethodTree method
                                && method.getReturnType() != null
                                && method.getBody() != null));
  }

  private boolean isKnown(String word, Typed statement) {
    Setting read = statement.saw.get(word);
    return read != null
        ? read.ofPipeline
        : (!program.held.containsKey(word) || word.equals(statement.declares()))
            && definitions(word).findAny().isEmpty();
  }

  private Stream<Typed> definitions(String name) {
    return program.defined.values().stream()
        .filter(each -> Objects.requireNonNull(each.defines).name().equals(name));
  }

  private static Stream<String> words(Typed statement) {
    return WORD.matcher(statement.source).results().map(MatchResult::group);
  }
}
