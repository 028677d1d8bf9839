package dev.beamlab.kernel.notebook;

import dev.beamlab.evaluator.CompletionIndex;
import dev.beamlab.evaluator.Javadocs;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jdk.jshell.JShell;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.SourceCodeAnalysis.Suggestion;

/** Answers questions about a cell that is being typed. Runs none of it. */
public final class Assistant {
  /**
   * What may be typed at the cursor.
   *
   * @param start where the text that they replace starts; it ends at the cursor
   * @param kinds each completion, best first, with the name of its icon
   */
  public record Completions(int start, Map<String, String> kinds) {}

  private static final int MOST_UNIMPORTED = 40;
  private static final Pattern MAGIC = Pattern.compile("\\s*(%%?)(\\w*)");
  private static final Pattern TIMED = Pattern.compile("(?m)^\\s*(%%?time|%type)\\b");
  private static final Pattern QUALIFIED =
      Pattern.compile("\\b(import\\s+|(java|javax|org|com|dev|io|net)\\.)[\\w.]*$");
  private static final Pattern IMPORT = Pattern.compile("(?m)^\\s*import\\s");

  private final SourceCodeAnalysis analysis;
  private final ClassIndex classes;
  private final Javadocs javadocs;
  private final SqlAssistant sql;
  private final Runnable resumeIndex;

  Assistant(JShell shell, ClassIndex classes, Supplier<List<Path>> sources) {
    this.analysis = shell.sourceCodeAnalysis();
    this.classes = classes;
    this.sql = new SqlAssistant(shell);
    this.javadocs = new Javadocs(analysis, sources);
    resumeIndex = CompletionIndex.hold(analysis);
  }

  public Completions complete(String cell, int cursor) {
    if (SqlAssistant.isFor(cell, cursor)) {
      return sql.complete(cell, cursor);
    }
    String before = cell.substring(0, cursor);
    Map<String, String> found = new LinkedHashMap<>();
    Matcher magic = MAGIC.matcher(before.substring(before.lastIndexOf('\n') + 1));
    if (magic.matches()) {
      (magic.group(1).length() == 1 ? Magics.LINE_NAMES : Magics.CELL_NAMES)
          .stream()
              .filter(name -> name.startsWith(magic.group(2)))
              .forEach(name -> found.put(magic.group(1) + name, "magic"));
      return new Completions(cursor - magic.end() + magic.start(1), found);
    }
    resumeIndex.run();
    if (QUALIFIED.matcher(before).find()) {
      CompletionIndex.await(analysis);
    }
    int start = cursor;
    while (start > 0 && Character.isJavaIdentifierPart(cell.charAt(start - 1))) {
      start--;
    }
    for (String context : contexts(before)) {
      if (found.isEmpty()) {
        analysis.completionSuggestions(context, context.length(), new int[1]).stream()
            .sorted(Comparator.comparing((Suggestion each) -> !each.matchesType()))
            .map(Suggestion::continuation)
            .filter(text -> !text.contains("$"))
            .forEach(text -> found.putIfAbsent(text.replaceAll("[(). ]+$", ""), kind(text)));
      }
    }
    String word = before.substring(start);
    if (word.length() > 1
        && Character.isUpperCase(word.charAt(0))
        && !before.substring(0, start).stripTrailing().endsWith(".")) {
      classes
          .startingWith(word)
          .filter(name -> !found.containsKey(name.substring(name.lastIndexOf('.') + 1)))
          .limit(MOST_UNIMPORTED)
          .forEach(name -> found.put(name, "class"));
    }
    return new Completions(start, found);
  }

  /** The signatures and Javadoc of the name at the cursor, or else of the call around it. */
  public Optional<String> document(String cell, int cursor) {
    if (SqlAssistant.isFor(cell, cursor)) {
      return sql.document(cell, cursor);
    }
    int end = cursor;
    while (end < cell.length() && Character.isJavaIdentifierPart(cell.charAt(end))) {
      end++;
    }
    String before = cell.substring(0, end);
    List<String> guesses = new ArrayList<>();
    if (end > 0 && Character.isJavaIdentifierPart(cell.charAt(end - 1))) {
      guesses.addAll(List.of(before + "(", before));
    } else if (before.endsWith("()")) {
      guesses.add(before.substring(0, end - 1));
    }
    openBrackets(before).stream()
        .filter(at -> cell.charAt(at) == '(')
        .findFirst()
        .ifPresent(at -> guesses.add(cell.substring(0, at + 1)));
    for (String guess : guesses) {
      for (String context : contexts(guess)) {
        List<String> pages = javadocs.atEndOf(context);
        if (!pages.isEmpty()) {
          return Optional.of(String.join("\n\n", pages));
        }
      }
    }
    return Optional.empty();
  }

  /** Whether a console should run this or wait for more lines. */
  public Completeness completeness(String cell) {
    if (cell.stripLeading().startsWith("%%")) {
      return cell.endsWith("\n\n") ? Completeness.COMPLETE : Completeness.DEFINITELY_INCOMPLETE;
    }
    return statements(cell).ending();
  }

  /** What the next line of an unfinished cell should start with. */
  public String indent(String cell) {
    return "  ".repeat(openBrackets(cell).size());
  }

  /**
   * The code before the cursor, as JShell can analyse it: first within a block, where it sees the
   * variables of this cell before they have run, and then the last snippet alone.
   */
  private List<String> contexts(String before) {
    // The mark makes the last snippet the one that the cursor is in.
    List<String> snippets =
        statements(TIMED.matcher(before).replaceAll("") + " #").snippets().stream()
            .map(LocatedSource::text)
            .toList();
    String marked = snippets.isEmpty() ? "" : snippets.get(snippets.size() - 1);
    if (!marked.endsWith(" #")) {
      return List.of();
    }
    String last = marked.substring(0, marked.length() - 2);
    if (snippets.size() == 1 || IMPORT.matcher(last).find()) {
      return List.of(last);
    }
    String earlier =
        snippets.subList(0, snippets.size() - 1).stream()
            .filter(text -> !IMPORT.matcher(text).find())
            .collect(Collectors.joining("\n", "{", "\n"));
    return List.of(earlier + last, last);
  }

  private Statements statements(String cell) {
    String java = MagicSyntax.toJava(new LocatedSource("", cell), magic -> "magic$(0);");
    return Statements.of(new LocatedSource("", java), analysis);
  }

  /** The offsets of the brackets that are not closed, innermost first. */
  private static Deque<Integer> openBrackets(String code) {
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < code.length(); i = MagicSyntax.endOfToken(code, i)) {
      if ("([{".indexOf(code.charAt(i)) >= 0) {
        open.push(i);
      } else if (")]}".indexOf(code.charAt(i)) >= 0) {
        open.poll();
      }
    }
    return open;
  }

  private static String kind(String continuation) {
    if (continuation.contains("(")) {
      return "function";
    } else if (continuation.endsWith(".")) {
      return "module";
    }
    return continuation.matches("[A-Z].*[a-z].*") ? "class" : "instance";
  }
}
