package dev.beamlab.export;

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
import dev.beamlab.export.Code.Form;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snippet as the job will have it: a statement, or an expression that a variable is set to.
 *
 * @param comment what stood above it
 * @param type as it was typed in a declaration, such as {@code var}; otherwise empty
 */
record Line(Entry entry, String comment, @Nullable Variable target, String type, Code code) {
  static Line of(Entry entry, Journal journal) {
    Variable declared = entry.declared();
    if (declared != null && isTemporary(declared)) {
      Code whole = new Code(Form.EXPRESSION, entry.source());
      Tree value = whole.roots().get(0);
      return new Line(entry, comment(whole, value), declared, "var", expression(whole.text(value)));
    }
    Code whole = new Code(Form.STATEMENT, entry.source());
    List<Tree> roots = whole.roots();
    if (roots.isEmpty()) {
      return new Line(entry, "", null, "", whole);
    }
    String comment = comment(whole, roots.get(0));
    for (Tree root : roots) {
      // "int a = 1, b = 2" is two snippets with the same source.
      if (declared != null
          && root instanceof VariableTree variable
          && variable.getName().contentEquals(declared.name())) {
        String type = whole.isTyped(variable.getType()) ? variable.getType().toString() : "var";
        return new Line(entry, comment, declared, type, initializer(whole, variable, type));
      }
    }
    Tree statement = roots.get(0);
    if (statement instanceof BlockTree block
        && Code.statements(block).size() == 1
        && Code.statements(block).get(0) instanceof ExpressionStatementTree only) {
      statement = only;
    }
    if (statement instanceof ExpressionStatementTree plain) {
      if (plain.getExpression() instanceof AssignmentTree assignment
          && assignment.getVariable() instanceof IdentifierTree name) {
        Variable target = journal.variable(name.toString(), entry.number()).orElse(null);
        if (target != null) {
          Code value = expression(whole.text(assignment.getExpression()));
          return new Line(entry, comment, target, "", value);
        }
      }
      // A bare name or literal does nothing, and is not a statement.
      boolean idle = plain.getExpression() instanceof ErroneousTree;
      String text = idle ? "" : whole.text(plain.getExpression()) + ";";
      return new Line(entry, comment, null, "", new Code(Form.STATEMENT, text));
    }
    String text = whole.text(statement).strip();
    return new Line(
        entry,
        comment,
        null,
        "",
        new Code(Form.STATEMENT, text.endsWith("}") || text.endsWith(";") ? text : text + "\n;"));
  }

  static Code expression(String text) {
    return new Code(Form.EXPRESSION, text);
  }

  static boolean isTemporary(Variable variable) {
    return variable.name().matches("\\$\\d+");
  }

  Line with(Code other) {
    return new Line(entry, comment, target, type, other);
  }

  int number() {
    return entry.number();
  }

  @Override
  public String toString() {
    return Code.quote(entry.source().replaceAll("(?m)^\\s*//.*$", ""));
  }

  private static Code initializer(Code whole, VariableTree variable, String type) {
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

  /** Code that was commented out is not wanted, and may hold what should stay in the session. */
  private static String comment(Code whole, Tree first) {
    String above = whole.text().substring(0, Math.max(0, whole.span(first).start())).strip();
    return above.isEmpty() || above.matches("(?s).*[=\";].*") ? "" : above + "\n";
  }
}
