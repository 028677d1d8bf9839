package dev.beamlab.export.rewrite;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.beamlab.code.graph.Dependencies;
import dev.beamlab.code.source.ParsedCode;
import dev.beamlab.export.select.Literals;
import dev.beamlab.library.elements.Secrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Keeps passwords out of the job's source. Each becomes {@code ${NAME}}, which the job fills in
 * from its environment.
 */
public final class Passwords {
  private static final String NAME = "(?i).*(password|passwd|pwd)";

  /** The environment variable for each password. */
  private final Map<String, String> variables = new LinkedHashMap<>();

  Passwords() {}

  public List<String> variables() {
    return List.copyOf(variables.values());
  }

  /** The value of a variable or an option of this name, with no password in it. */
  String hide(String text, String name) {
    return name.matches(NAME) ? mark(text) : Secrets.replace(text, this::mark);
  }

  /**
   * The same for a literal.
   *
   * @param variable the name of the session variable that it is the whole value of, or empty
   */
  String hide(String text, TreePath literal, String variable, Dependencies needs) {
    String name =
        literal.getParentPath().getLeaf() instanceof VariableTree own
            ? own.getName().toString()
            : variable;
    boolean used =
        !name.isEmpty()
            && needs
                .code()
                .flatMap(code -> code.find(IdentifierTree.class).stream())
                .anyMatch(
                    use ->
                        ((IdentifierTree) use.getLeaf()).getName().contentEquals(name)
                            && isGivenAsOne(use));
    return used || isGivenAsOne(literal) ? mark(text) : hide(text, name);
  }

  /** Whether a text that has been hidden was a password and nothing else. */
  boolean isWhole(String hidden) {
    return variables.values().stream().anyMatch(name -> hidden.equals("${" + name + "}"));
  }

  /** The job's method that puts them back. Only while it is checked does it know them itself. */
  String method(String name) {
    if (variables.isEmpty()) {
      return "";
    }
    StringBuilder known = new StringBuilder();
    variables.forEach(
        (password, variable) ->
            known.append(
                "%s text = text.replace(\"${%s}\", %s);\n"
                    .formatted(JobSource.PROBE, variable, Literals.of(password))));
    return """


        /** Fills in passwords from the environment, so that none is in the source. */
        static String %s(String text) {
        %sfor (String name : java.util.List.of(%s)) {
        if (text.contains("${" + name + "}")) {
        String password = java.util.Objects.requireNonNull(System.getenv(name), "Set the environment variable " + name);
        text = text.replace("${" + name + "}", password);
        }
        }
        return text;
        }
        """
        .formatted(
            name,
            known,
            variables.values().stream().map(Literals::of).collect(Collectors.joining(", ")));
  }

  private String mark(String password) {
    // A format only has a gap for one.
    if (password.isEmpty() || password.matches("%(\\d+\\$)?s")) {
      return password;
    }
    String next = "JOB_PASSWORD" + (variables.isEmpty() ? "" : "_" + (variables.size() + 1));
    return "${" + variables.computeIfAbsent(password, unused -> next) + "}";
  }

  /** Whether an expression is added to an address as its password, or is passed as one. */
  private static boolean isGivenAsOne(TreePath path) {
    Tree value = path.getLeaf();
    Tree parent = path.getParentPath().getLeaf();
    if (parent instanceof BinaryTree sum && sum.getRightOperand().equals(value)) {
      Tree before =
          sum.getLeftOperand() instanceof BinaryTree earlier
              ? earlier.getRightOperand()
              : sum.getLeftOperand();
      return Secrets.in(text(before) + "\0").contains("\0");
    } else if (parent instanceof MethodInvocationTree call) {
      List<? extends ExpressionTree> arguments = call.getArguments();
      String method = ParsedCode.nameOf(call);
      return switch (arguments.indexOf(value)) {
        case 0 -> method.matches("(with|set)\\w*Password");
        case 1 -> method.matches("put|setProperty") && text(arguments.get(0)).matches(NAME);
        case 2 -> method.equals("getConnection");
        default -> false;
      };
    }
    return false;
  }

  private static String text(Tree tree) {
    return tree instanceof LiteralTree literal && literal.getValue() instanceof String text
        ? text
        : "";
  }
}
