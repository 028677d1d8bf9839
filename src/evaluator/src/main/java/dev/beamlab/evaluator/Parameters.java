package dev.beamlab.evaluator;

import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import dev.beamlab.code.source.Edits;
import dev.beamlab.code.source.ParsedCode;
import dev.beamlab.code.source.Span;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.text.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jdk.jshell.JShell;
import jdk.jshell.SourceCodeAnalysis;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.Validate;
import org.apache.commons.text.StringEscapeUtils;

/** Gives other values to the variables that a script or a notebook declares with literals. */
public final class Parameters {
  /** A declaration, and where its literal stands in one of the sources. */
  private record Declared(String name, String type, String literal, int source, Span span) {
    @Override
    public String toString() {
      return "\n  "
          + type
          + " "
          + name
          + " = "
          + Text.cut(literal.lines().findFirst().orElse(""), 60);
    }
  }

  private final List<Declared> declared = new ArrayList<>();

  private Parameters(List<String> sources) {
    try (JShell shell = JShell.builder().executionEngine("local").build()) {
      for (int i = 0; i < sources.size(); i++) {
        find(i, sources.get(i), shell.sourceCodeAnalysis());
      }
    }
  }

  /** The same sources, with these values in the first declarations of their names. */
  public static List<String> set(List<String> sources, Map<String, String> values) {
    if (values.isEmpty()) {
      return sources;
    }
    Parameters found = new Parameters(sources);
    List<Edits> edits = sources.stream().map(unused -> new Edits()).toList();
    values.forEach(
        (name, value) -> {
          Declared it = found.named(name);
          // Errors go on naming the lines of the file.
          String breaks = it.literal().replaceAll("[^\n]", "");
          edits.get(it.source()).replace(it.span(), breaks + found.literal(it, value));
        });
    return IntStream.range(0, sources.size())
        .mapToObj(i -> edits.get(i).applyTo(sources.get(i)))
        .toList();
  }

  private void find(int source, String text, SourceCodeAnalysis analysis) {
    for (int at = 0; at < text.length(); ) {
      String rest = text.substring(at);
      // A command of the shell's or a magic is not Java.
      Matcher other = Pattern.compile("(?:\\s|//.*)*+(?:%%(?s:.*)|[/%]\\w.*)").matcher(rest);
      SourceCodeAnalysis.CompletionInfo next = analysis.analyzeCompletion(rest);
      if (other.lookingAt()) {
        at += other.end();
      } else if (!next.completeness().isComplete()) {
        at += (rest + "\n").indexOf('\n') + 1;
      } else {
        int length = rest.length() - next.remaining().length();
        note(source, at, new ParsedCode(ParsedCode.Form.STATEMENT, rest.substring(0, length)));
        at += length;
      }
    }
  }

  private void note(int source, int offset, ParsedCode code) {
    for (Tree root : code.roots()) {
      if (root instanceof VariableTree variable && variable.getInitializer() != null) {
        Tree whole = variable.getInitializer();
        Tree value = whole instanceof UnaryTree signed ? signed.getExpression() : whole;
        if (value instanceof LiteralTree literal) {
          Span span = code.span(whole);
          declared.add(
              new Declared(
                  variable.getName().toString(),
                  code.isTyped(variable.getType())
                      ? variable.getType().toString()
                      : typeOf(literal),
                  code.text(whole),
                  source,
                  new Span(offset + span.start(), offset + span.end())));
        }
      }
    }
  }

  private static String typeOf(LiteralTree literal) {
    Object value = Objects.requireNonNullElse(literal.getValue(), "");
    return Objects.requireNonNullElse(ClassUtils.wrapperToPrimitive(value.getClass()), String.class)
        .getSimpleName();
  }

  private Declared named(String name) {
    List<Declared> named = declared.stream().filter(each -> each.name().equals(name)).toList();
    if (named.size() != 1) {
      throw error(
          named.isEmpty()
              ? "no variable " + name + " is declared with a literal."
              : name + " is declared " + named.size() + " times. Declare it once.");
    }
    return named.get(0);
  }

  private String literal(Declared variable, String value) {
    String type = variable.type().replaceFirst("^java\\.lang\\.", "");
    try {
      return switch (type) {
        case "String", "CharSequence", "Object" -> '"' + StringEscapeUtils.escapeJava(value) + '"';
        case "int", "Integer" -> Integer.toString(Integer.parseInt(value));
        case "short", "Short" -> Short.toString(Short.parseShort(value));
        case "byte", "Byte" -> Byte.toString(Byte.parseByte(value));
        case "long", "Long" -> Long.parseLong(value) + "L";
        case "double", "Double" -> finite(new BigDecimal(value).doubleValue()) + "d";
        case "float", "Float" -> finite(new BigDecimal(value).floatValue()) + "f";
        case "boolean", "Boolean" -> "" + BooleanUtils.toBoolean(value, "true", "false");
        case "char", "Character" -> "(char) " + (int) only(value);
        default -> throw new IllegalArgumentException(type);
      };
    } catch (IllegalArgumentException e) {
      throw error(
          "\"" + Text.safe(value) + "\" is no " + type + ", as " + variable.name() + " is.");
    }
  }

  private static Number finite(Number value) {
    Validate.finite(value.doubleValue());
    return value;
  }

  private static char only(String text) {
    Validate.isTrue(text.length() == 1);
    return text.charAt(0);
  }

  private SessionError error(String problem) {
    return new SessionError(
        "--set: " + problem,
        declared.isEmpty()
            ? "This file has no variable to set. Declare one as in String month = \"jan\";"
            : "These can be set:"
                + declared.stream().map(Declared::toString).collect(Collectors.joining()));
  }
}
