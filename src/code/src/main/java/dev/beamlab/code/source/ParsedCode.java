package dev.beamlab.code.source;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.EmptyStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** A piece of session source, parsed. Its offsets are those of its own text. */
public final class ParsedCode {
  /** What the text is, and so what must stand round it for javac to parse it. */
  public enum Form {
    STATEMENT("class $W { void m() {\n", "\n;} }"),
    EXPRESSION("class $W { Object $v =\n", "\n; }"),
    MEMBER("class $W {\n", "\n}");

    private final String before;
    private final String after;

    Form(String before, String after) {
      this.before = before;
      this.after = after;
    }
  }

  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
  private static final StandardJavaFileManager FILES =
      JAVAC.getStandardFileManager(null, null, null);

  private final Form form;
  private final String text;
  private final CompilationUnitTree unit;
  private final SourcePositions positions;
  private final List<Tree> roots;
  private @Nullable Uses uses;

  public ParsedCode(Form form, String text) {
    this.form = form;
    this.text = text;
    SourceFile file = new SourceFile("$W", form.before + text + form.after);
    // It compiled in the session, and the whole is compiled again before anything is written.
    synchronized (FILES) {
      JavacTask task =
          (JavacTask)
              JAVAC.getTask(null, FILES, ignored -> {}, List.of("-proc:none"), null, List.of(file));
      try {
        unit = task.parse().iterator().next();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      positions = Trees.instance(task).getSourcePositions();
    }
    List<? extends Tree> members = ((ClassTree) unit.getTypeDecls().get(0)).getMembers();
    roots =
        switch (form) {
          case MEMBER -> List.copyOf(members);
          case EXPRESSION -> List.of(((VariableTree) members.get(0)).getInitializer());
          case STATEMENT -> statements(((MethodTree) members.get(0)).getBody());
        };
  }

  /** The statements of a block, without the empty ones. */
  public static List<Tree> statements(BlockTree block) {
    return block.getStatements().stream()
        .filter(statement -> !(statement instanceof EmptyStatementTree))
        .map(Tree.class::cast)
        .toList();
  }

  /** The name of the method that is called, without what it is called on. */
  public static String nameOf(MethodInvocationTree call) {
    return call.getMethodSelect() instanceof MemberSelectTree select
        ? select.getIdentifier().toString()
        : ((IdentifierTree) call.getMethodSelect()).getName().toString();
  }

  public String text() {
    return text;
  }

  /** The statements, expression or members that the text consists of. */
  public List<Tree> roots() {
    return roots;
  }

  public ParsedCode edited(Edits edits) {
    String changed = edits.applyTo(text);
    return changed.equals(text) ? this : new ParsedCode(form, changed);
  }

  public Span span(Tree tree) {
    long shift = form.before.length();
    // A statement that was typed with no semicolon ends at the one that was added.
    return new Span(
        (int) (positions.getStartPosition(unit, tree) - shift),
        (int) Math.min(text.length(), positions.getEndPosition(unit, tree) - shift));
  }

  public String text(Tree tree) {
    return span(tree).in(text);
  }

  /** Whether the tree was typed, unlike the type of a {@code var}. */
  public boolean isTyped(@Nullable Tree tree) {
    return tree != null && positions.getEndPosition(unit, tree) >= 0;
  }

  /** The path to every tree of a kind, outer ones first. */
  public List<TreePath> find(Class<? extends Tree> kind) {
    List<TreePath> found = new ArrayList<>();
    scan(
        new TreePathScanner<Void, Void>() {
          @Override
          public Void scan(@Nullable Tree tree, Void unused) {
            if (kind.isInstance(tree)) {
              found.add(new TreePath(getCurrentPath(), tree));
            }
            return super.scan(tree, null);
          }

          @Override
          public Void scan(TreePath root, Void unused) {
            if (kind.isInstance(root.getLeaf())) {
              found.add(root);
            }
            return super.scan(root, null);
          }
        });
    return found;
  }

  /** The names of all the methods that it calls. */
  public Set<String> calls() {
    return find(MethodInvocationTree.class).stream()
        .map(path -> nameOf((MethodInvocationTree) path.getLeaf()))
        .collect(Collectors.toSet());
  }

  public Uses uses() {
    if (uses == null) {
      uses = new Uses(this);
      scan(uses);
    }
    return uses;
  }

  /** Each path starts at a root, so that nothing of the wrapping is seen. */
  private void scan(TreePathScanner<Void, Void> scanner) {
    roots.forEach(root -> scanner.scan(new TreePath(new TreePath(unit), root), null));
  }
}
