package dev.beamlab.export;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.beamlab.library.Sql;
import dev.beamlab.library.sources.Events;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.beam.sdk.values.PCollectionTuple;

/**
 * Turns session code into plain Beam: takes out what only looks or runs, and spells out the rest.
 */
final class VerbRemover {
  /** Stands for the job's one pipeline, wherever the session made one. */
  static final String PIPELINE = "$pipeline";

  private static final String PRINT = "System\\.(out|err)\\.print.*";

  /** Verbs that a job does without, when they are called for their effect. */
  private static final Set<String> SKIPPED =
      Set.of(
          "show",
          "describe",
          "profile",
          "graph",
          "chart",
          "timeline",
          "savePicture",
          "uncache",
          "cache",
          "run",
          "submit",
          "collect",
          "take",
          "check",
          "compareCoders",
          "typeOf",
          "logLevel",
          "help",
          "lastError",
          "display",
          "updateDisplay",
          "printf",
          "avro",
          "protobuf");

  private final Set<String> verbs;
  private final Set<String> pipelines;
  private final Scratch scratch;

  /**
   * @param verbs the names that mean a verb, and no method of the user's
   * @param pipelines the names of the variables that hold pipelines
   */
  VerbRemover(Set<String> verbs, Set<String> pipelines, Scratch scratch) {
    this.scratch = scratch;
    this.verbs = verbs;
    this.pipelines = pipelines;
  }

  /**
   * @param queries the tables of each SQL query that this code may have made
   */
  Code of(Code code, Map<String, List<String>> queries) {
    for (Code before = null; !code.equals(before); ) {
      before = code;
      Edits edits = new Edits();
      for (TreePath path : code.find(MethodInvocationTree.class)) {
        rewrite(code, path, queries, edits);
      }
      code = code.edited(edits);
    }
    return code;
  }

  /** A verb that the code still calls, and so needs a session for. */
  Optional<String> verbIn(Code code) {
    return code.uses().free().stream()
        .filter(use -> use.isMethod() && verbs.contains(use.name()))
        .map(Uses.Use::name)
        .findFirst();
  }

  /** Whether it runs a pipeline, which in a job only {@code main} may do. */
  boolean runsPipeline(Code code) {
    return code.find(MethodInvocationTree.class).stream()
        .anyMatch(path -> isRun((MethodInvocationTree) path.getLeaf()));
  }

  private void rewrite(Code code, TreePath path, Map<String, List<String>> queries, Edits edits) {
    MethodInvocationTree call = (MethodInvocationTree) path.getLeaf();
    List<? extends ExpressionTree> arguments = call.getArguments();
    String callee = call.getMethodSelect().toString();
    String verb = isVerb(code, call) ? callee : "";
    if (path.getParentPath().getLeaf() instanceof ExpressionStatementTree statement
        && (SKIPPED.contains(verb)
            || isRun(call)
            || printsALook(code, call)
            || printsInPassing(path))) {
      // What it was given may apply steps.
      String kept =
          arguments.stream()
              .filter(each -> !verb.isEmpty() && each instanceof MethodInvocationTree)
              .map(code::text)
              .filter(text -> text.contains("apply") || !text.matches("(?s)[A-Z]\\w*\\..*"))
              .map(text -> text + ";")
              .collect(Collectors.joining("\n"));
      Tree around = path.getParentPath().getParentPath().getLeaf();
      boolean free = around instanceof BlockTree || code.roots().contains(statement);
      edits.replace(code.span(statement), free ? kept : "{" + kept + "}");
    } else if (verb.equals("cache")) {
      Tree first = arguments.get(0);
      String text = code.text(first);
      boolean tight = first instanceof MethodInvocationTree || text.matches("[\\w$.]+");
      edits.replace(code.span(call), tight ? text : "(" + text + ")");
    } else if (verb.equals("scratch")) {
      Tree name = arguments.get(0);
      edits.replace(
          code.span(call),
          name instanceof LiteralTree text
              ? Names.literal(scratch.path(String.valueOf(text.getValue())))
              : "(" + Names.literal(scratch.path("")) + " + (" + code.text(name) + "))");
    } else if (verb.equals("events")) {
      edits.replace(code.span(call), "new " + Events.class.getName() + ".Start()");
    } else if (verb.equals("sql")) {
      Tree query = arguments.get(0);
      Collection<String> tables =
          query instanceof LiteralTree text && queries.containsKey(text.getValue())
              ? queries.getOrDefault(text.getValue(), List.of())
              : queries.values().stream().flatMap(List::stream).distinct().toList();
      edits.replace(code.span(call), query(tables, code.text(query)));
    } else if (callee.matches(
        "(org\\.apache\\.beam\\.sdk\\.(testing\\.)?)?(Test)?Pipeline\\.create")) {
      edits.replace(code.span(call), PIPELINE);
    }
  }

  private static String query(Collection<String> tables, String query) {
    String tuple =
        tables.isEmpty()
            ? "empty(" + PIPELINE + ")"
            : tables.stream()
                .map(table -> Names.literal(table) + ", " + table)
                .collect(Collectors.joining(").and(", "of(", ")"));
    return "%s.%s.apply(%s.query(%s))"
        .formatted(PCollectionTuple.class.getName(), tuple, Sql.class.getName(), query);
  }

  private boolean isVerb(Code code, MethodInvocationTree call) {
    Span name = code.span(call.getMethodSelect());
    return verbs.contains(call.getMethodSelect().toString())
        && code.uses().free().stream().anyMatch(use -> use.span().equals(name));
  }

  private boolean printsALook(Code code, MethodInvocationTree call) {
    Span whole = code.span(call);
    return call.getMethodSelect().toString().matches(PRINT)
        && code.uses().free().stream()
            .anyMatch(
                use ->
                    use.isMethod()
                        && verbs.contains(use.name())
                        && use.span().start() > whole.start()
                        && use.span().end() < whole.end());
  }

  /**
   * Inside a loop or a block that the job needs, it would bring in the variables that it prints.
   */
  private static boolean printsInPassing(TreePath path) {
    MethodInvocationTree call = (MethodInvocationTree) path.getLeaf();
    return call.getMethodSelect().toString().matches(PRINT)
        && Uses.timing(path) == Uses.Timing.NOW
        && !call.getArguments()
            .toString()
            .matches("(?s).*(\\+\\+|--|\\.(add|put|remove|next|apply)).*");
  }

  /** {@code p.run()}, with or without {@code waitUntilFinish()}. */
  private boolean isRun(MethodInvocationTree call) {
    if (!(call.getMethodSelect() instanceof MemberSelectTree select)) {
      return false;
    }
    String receiver = select.getExpression().toString();
    if (Code.nameOf(call).equals("waitUntilFinish")) {
      return select.getExpression() instanceof MethodInvocationTree inner
          && Code.nameOf(inner).equals("run");
    }
    return Code.nameOf(call).equals("run")
        && (pipelines.contains(receiver) || receiver.endsWith("getPipeline()"));
  }
}
