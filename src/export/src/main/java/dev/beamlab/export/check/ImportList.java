package dev.beamlab.export.check;

import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.beamlab.code.source.Edits;
import dev.beamlab.code.source.Span;
import dev.beamlab.export.rewrite.JobSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;

/** Replaces a compiled file's imports with one for each class that it uses, and shortens names. */
final class ImportList extends TreePathScanner<Void, Void> {
  private final Trees trees;
  private final CompilationUnitTree unit;
  private final Set<String> imports = new TreeSet<>();
  private final Set<String> staticImports = new TreeSet<>();
  private final Set<String> classes = new TreeSet<>();

  /** What each simple name in the file means. */
  private final Map<String, String> meanings = new HashMap<>();

  private final Map<Span, TypeElement> qualified = new LinkedHashMap<>();

  ImportList(Trees trees, CompilationUnitTree unit) {
    this.trees = trees;
    this.unit = unit;
    unit.getTypeDecls().forEach(type -> scan(new TreePath(new TreePath(unit), type), null));
  }

  /** The top-level classes that the file names, or whose members it uses. */
  Set<String> classes() {
    return classes;
  }

  String applyTo(String source) {
    Edits edits = new Edits();
    qualified.forEach(
        (span, type) -> {
          String name = type.getQualifiedName().toString();
          String simple = type.getSimpleName().toString();
          boolean probe =
              source.startsWith(JobSource.PROBE, source.lastIndexOf('\n', span.start()) + 1);
          if (!probe && meanings.computeIfAbsent(simple, free -> name).equals(name)) {
            edits.replace(span, simple);
            importType(type);
          }
        });
    StringBuilder list = new StringBuilder();
    staticImports.forEach(name -> list.append("import static ").append(name).append(";\n"));
    list.append('\n');
    imports.forEach(name -> list.append("import ").append(name).append(";\n"));
    Span first = span(unit.getImports().get(0));
    Span last = span(unit.getImports().get(unit.getImports().size() - 1));
    edits.replace(new Span(first.start(), last.end()), list.toString());
    return edits.applyTo(source);
  }

  @Override
  public Void visitClass(ClassTree tree, Void unused) {
    meanings.put(tree.getSimpleName().toString(), "");
    return super.visitClass(tree, null);
  }

  @Override
  public Void visitVariable(VariableTree tree, Void unused) {
    meanings.put(tree.getName().toString(), "");
    return super.visitVariable(tree, null);
  }

  @Override
  public Void visitIdentifier(IdentifierTree tree, Void unused) {
    Element element = trees.getElement(getCurrentPath());
    if (element == null || span(tree).end() < 0) {
      return null;
    }
    // The name in an anonymous class's "new" stands for its constructor.
    if (element.getKind() == ElementKind.CONSTRUCTOR) {
      element = Objects.requireNonNull(element.getEnclosingElement());
    }
    note(element);
    if (element instanceof TypeElement type && type.getSimpleName().equals(tree.getName())) {
      meanings.putIfAbsent(tree.getName().toString(), type.getQualifiedName().toString());
      if (type.getEnclosingElement() instanceof PackageElement || isImported(type)) {
        importType(type);
      }
    } else if (element.getModifiers().contains(Modifier.STATIC)
        && !(getCurrentPath().getParentPath().getLeaf() instanceof CaseTree)
        && element.getEnclosingElement() instanceof TypeElement owner
        && isImported(element)) {
      staticImports.add(owner.getQualifiedName() + "." + element.getSimpleName());
    }
    return null;
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
    Element element = trees.getElement(getCurrentPath());
    if (element != null && span(tree).end() >= 0) {
      note(element);
      if (element instanceof TypeElement type
          && type.getEnclosingElement() instanceof PackageElement) {
        qualified.put(span(tree), type);
        return null;
      }
    }
    return super.visitMemberSelect(tree, null);
  }

  /** A member that no import covers is inherited, or is the file's own. */
  private boolean isImported(Element member) {
    if (!(member.getEnclosingElement() instanceof TypeElement owner)
        || trees.getTree(member) != null) {
      return false;
    }
    for (ImportTree imported : unit.getImports()) {
      if (imported.getQualifiedIdentifier() instanceof MemberSelectTree select
          && select.getIdentifier().toString().matches("\\*|\\Q" + member.getSimpleName() + "\\E")
          && (imported.isStatic()
              || owner.getQualifiedName().contentEquals(select.getExpression().toString()))) {
        return member.getModifiers().contains(Modifier.PUBLIC);
      }
    }
    return false;
  }

  private void importType(TypeElement type) {
    boolean implied =
        type.getEnclosingElement() instanceof PackageElement holder
            && holder.getQualifiedName().contentEquals("java.lang");
    if (!implied && trees.getTree(type) == null) {
      imports.add(type.getQualifiedName().toString());
    }
  }

  private void note(Element element) {
    Element top = element;
    while (top != null && !(top.getEnclosingElement() instanceof PackageElement)) {
      top = top.getEnclosingElement();
    }
    if (top instanceof TypeElement type && trees.getTree(type) == null) {
      classes.add(type.getQualifiedName().toString());
    }
  }

  private Span span(Tree tree) {
    return new Span(
        (int) trees.getSourcePositions().getStartPosition(unit, tree),
        (int) trees.getSourcePositions().getEndPosition(unit, tree));
  }
}
