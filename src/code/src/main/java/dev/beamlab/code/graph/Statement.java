package dev.beamlab.code.graph;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ErroneousTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Journal;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.code.source.ParsedCode;
import dev.beamlab.code.source.ParsedCode.Form;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snippet as it can be run again: a statement, or an expression that a variable is set to.
 *
 * @param comment the text that stood above it
 * @param type as it was typed in a declaration, such as {@code var}; otherwise empty
 */
public record Statement(
    Entry entry, String comment, @Nullable Variable target, String type, ParsedCode code) {
  public static Statement of(Entry entry, Journal journal) {
    Variable declared = entry.declared();
    if (declared != null && isTemporary(declared)) {
      ParsedCode whole = new ParsedCode(Form.EXPRESSION, entry.source());
      Tree value = whole.roots().get(0);
      return new Statement(
          entry, comment(whole, value), declared, "var", expression(whole.text(value)));
    }
    ParsedCode whole = new ParsedCode(Form.STATEMENT, entry.source());
    List<Tree> roots = whole.roots();
    if (roots.isEmpty()) {
      return new Statement(entry, "", null, "", whole);
    }
    String comment = comment(whole, roots.get(0));
    for (Tree root : roots) {
      // "int a = 1, b = 2" is two snippets with the same source.
      if (declared != null
          && root instanceof VariableTree variable
          && variable.getName().contentEquals(declared.name())) {
        String type = whole.isTyped(variable.getType()) ? variable.getType().toString() : "var";
        return new Statement(entry, comment, declared, type, initializer(whole, variable, type));
      }
    }
    Tree statement = roots.get(0);
    if (statement instanceof BlockTree block
        && ParsedCode.statements(block).size() == 1
        && ParsedCode.statements(block).get(0) instanceof ExpressionStatementTree only) {
      statement = only;
    }
    if (statement instanceof ExpressionStatementTree plain) {
      if (plain.getExpression() instanceof AssignmentTree assignment
          && assignment.getVariable() instanceof IdentifierTree name) {
        Variable target = journal.variable(name.toString(), entry.number()).orElse(null);
        if (target != null) {
          ParsedCode value = expression(whole.text(assignment.getExpression()));
          return new Statement(entry, comment, target, "", value);
        }
      }
      // A bare name or literal does nothing, and is not a statement.
      boolean idle = plain.getExpression() instanceof ErroneousTree;
      String text = idle ? "" : whole.text(plain.getExpression()) + ";";
      return new Statement(entry, comment, null, "", new ParsedCode(Form.STATEMENT, text));
    }
    String text = whole.text(statement).strip();
    return new Statement(
        entry,
        comment,
        null,
        "",
        new ParsedCode(
            Form.STATEMENT, text.endsWith("}") || text.endsWith(";") ? text : text + "\n;"));
  }

  public static ParsedCode expression(String text) {
    return new ParsedCode(Form.EXPRESSION, text);
  }

  public static boolean isTemporary(Variable variable) {
    return variable.name().matches("\\$\\d+");
  }

  public Statement with(ParsedCode other) {
    return new Statement(entry, comment, target, type, other);
  }

  public int number() {
    return entry.number();
  }

  @Override
  public String toString() {
    return entry.source().replaceAll("(?m)^\\s*//.*$", "").strip();
  }

  private static ParsedCode initializer(ParsedCode whole, VariableTree variable, String type) {
    Tree value = variable.getInitializer();
    if (value == null) {
      return expression(
          switch (type) {
            case "boolean" -> "false";
            case "byte", "short", "char", "int", "long", "float", "double" -> "0";
            default -> "null";
          });
    }
    boolean bare = value instanceof NewArrayTree array && array.getType() == null;
    return expression((bare ? "new " + type + " " : "") + whole.text(value));
  }

  private static String comment(ParsedCode whole, Tree first) {
    return whole.text().substring(0, Math.max(0, whole.span(first).start())).strip();
  }
}
