package dev.beamlab.code.source;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.Tree.Kind;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names that some code uses and does not itself declare. */
public final class Uses extends TreePathScanner<Void, Void> {
  /** When the code round a name runs, from soonest to latest. */
  public enum Timing {
    NOW,
    /** In a function or a class, which may be called at any time. */
    WHEN_CALLED,
    /** In a function that only a runner calls. */
    ON_WORKERS
  }

  /** One mention of a name. */
  public record Use(String name, Span span, boolean isMethod, Timing timing, boolean assigned) {}

  private static final Set<String> TAKE_FUNCTIONS = Set.of("via", "by");
  private static final Pattern RUNNER_CALLS =
      Pattern.compile(
          "(.*\\.)?(ProcessElement|Setup|Teardown|StartBundle|FinishBundle|OnTimer"
              + "|OnWindowExpiration)");

  private static final Set<Kind> STEPS =
      Set.of(
          Kind.PREFIX_INCREMENT,
          Kind.PREFIX_DECREMENT,
          Kind.POSTFIX_INCREMENT,
          Kind.POSTFIX_DECREMENT);
  private static final Set<Kind> SCOPES =
      Set.of(Kind.BLOCK, Kind.LAMBDA_EXPRESSION, Kind.FOR_LOOP, Kind.CATCH, Kind.TRY, Kind.SWITCH);

  private final ParsedCode code;
  private final List<Use> free = new ArrayList<>();
  private final Set<String> locals = new HashSet<>();
  private final Set<String> names = new HashSet<>();
  private final Deque<Set<String>> scopes = new ArrayDeque<>(List.of(new HashSet<>()));
  private int classDepth;

  Uses(ParsedCode code) {
    this.code = code;
  }

  public List<Use> free() {
    return free;
  }

  /** What it declares outside any class. Java lets none of these hide a local variable. */
  public Set<String> locals() {
    return locals;
  }

  /** Every simple name that it uses or declares. */
  public Set<String> names() {
    return names;
  }

  @Override
  public Void visitIdentifier(IdentifierTree tree, Void unused) {
    String name = tree.getName().toString();
    TreePath path = getCurrentPath();
    Tree parent = path.getParentPath().getLeaf();
    boolean method =
        parent instanceof MethodInvocationTree call && call.getMethodSelect().equals(tree);
    boolean element =
        isAssigned(tree, parent)
            && path.getParentPath().getParentPath().getLeaf() instanceof AnnotationTree;
    String key = method ? name + "()" : name;
    names.add(name);
    if (!element && code.isTyped(tree) && scopes.stream().noneMatch(each -> each.contains(key))) {
      free.add(new Use(name, code.span(tree), method, timing(path), isAssigned(tree, parent)));
    }
    return null;
  }

  @Override
  public Void visitVariable(VariableTree tree, Void unused) {
    String name = tree.getName().toString();
    scopes.element().add(name);
    names.add(name);
    if (classDepth == 0) {
      locals.add(name);
    }
    return super.visitVariable(tree, null);
  }

  @Override
  public Void visitClass(ClassTree tree, Void unused) {
    scopes.element().add(tree.getSimpleName().toString());
    names.add(tree.getSimpleName().toString());
    classDepth++;
    scoped(
        () -> {
          tree.getTypeParameters().forEach(each -> scopes.element().add(each.getName().toString()));
          for (Tree member : tree.getMembers()) {
            if (member instanceof VariableTree field) {
              scopes.element().add(field.getName().toString());
            } else if (member instanceof MethodTree method) {
              scopes.element().add(method.getName() + "()");
            } else if (member instanceof ClassTree type) {
              scopes.element().add(type.getSimpleName().toString());
            }
          }
          return super.visitClass(tree, null);
        });
    classDepth--;
    return null;
  }

  @Override
  public Void visitMethod(MethodTree tree, Void unused) {
    names.add(tree.getName().toString());
    return scoped(() -> super.visitMethod(tree, null));
  }

  @Override
  public Void visitEnhancedForLoop(EnhancedForLoopTree tree, Void unused) {
    scan(tree.getExpression(), null);
    return scoped(() -> scan(List.of(tree.getVariable(), tree.getStatement()), null));
  }

  @Override
  public Void scan(@Nullable Tree tree, Void unused) {
    return tree != null && SCOPES.contains(tree.getKind())
        ? scoped(() -> super.scan(tree, null))
        : super.scan(tree, null);
  }

  private Void scoped(Supplier<Void> visit) {
    scopes.push(new HashSet<>());
    visit.get();
    scopes.pop();
    return null;
  }

  public static Timing timing(TreePath path) {
    Timing timing = Timing.NOW;
    for (TreePath at = path; at.getParentPath() != null; at = at.getParentPath()) {
      Tree tree = at.getLeaf();
      if (tree instanceof MethodTree method && isCalledByRunner(method)) {
        return Timing.ON_WORKERS;
      } else if (tree instanceof LambdaExpressionTree) {
        if (at.getParentPath().getLeaf() instanceof MethodInvocationTree call
            && TAKE_FUNCTIONS.contains(ParsedCode.nameOf(call))) {
          return Timing.ON_WORKERS;
        }
        timing = Timing.WHEN_CALLED;
      } else if (tree instanceof ClassTree || tree instanceof MethodTree) {
        timing = Timing.WHEN_CALLED;
      }
    }
    return timing;
  }

  private static boolean isCalledByRunner(MethodTree method) {
    return method.getModifiers().getAnnotations().stream()
        .anyMatch(each -> RUNNER_CALLS.matcher(each.getAnnotationType().toString()).matches());
  }

  private static boolean isAssigned(Tree tree, Tree parent) {
    return (parent instanceof AssignmentTree plain && plain.getVariable().equals(tree))
        || (parent instanceof CompoundAssignmentTree sum && sum.getVariable().equals(tree))
        || (parent instanceof UnaryTree && STEPS.contains(parent.getKind()));
  }
}
