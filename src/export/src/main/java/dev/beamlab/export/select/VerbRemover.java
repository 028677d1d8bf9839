package dev.beamlab.export.select;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.beamlab.code.graph.SessionSource;
import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Transcript;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.code.source.Edits;
import dev.beamlab.code.source.ParsedCode;
import dev.beamlab.code.source.Span;
import dev.beamlab.code.source.Uses;
import dev.beamlab.library.Sql;
import dev.beamlab.library.sources.Events;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.jspecify.annotations.Nullable;

/**
 * Turns session code into plain Beam: takes out what only looks or runs, and spells out the rest.
 */
public final class VerbRemover implements SessionSource.Rewriter {
  /** Stands for the job's one pipeline, wherever the session made one. */
  public static final Variable PIPELINE = new Variable("$pipeline", Pipeline.class.getName(), -1);

  /** Stands for that pipeline's options. */
  public static final Variable OPTIONS = new Variable("$options", "", -1);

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
          "refresh",
          "autoRefresh",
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
          "maven",
          "avro",
          "protobuf");

  /** The names that mean a verb, and no method of the user's. */
  private final Set<String> verbs = new HashSet<>();

  private final Map<String, Variable> variables;
  private final PipelineOptions options;
  private final ScratchDirectory scratch;

  VerbRemover(Transcript transcript, PipelineOptions options, ScratchDirectory scratch) {
    this.variables = transcript.journal().variables();
    this.options = options;
    this.scratch = scratch;
    for (String imported : transcript.imports()) {
      if (isSessions(imported) && imported.matches("static .*\\.\\*")) {
        try {
          Stream.of(Class.forName(imported.replaceAll("static |\\.\\*", "")).getMethods())
              .filter(verb -> Modifier.isStatic(verb.getModifiers()))
              .forEach(verb -> verbs.add(verb.getName()));
        } catch (ClassNotFoundException nested) {
          // Not a class of verbs. The compiler will name whatever the job uses of it.
        }
      }
    }
    transcript.declarations().stream()
        .filter(Transcript.Declaration::isMethod)
        .forEach(method -> verbs.remove(method.name()));
  }

  /** Whether an import is of something that only a session has. */
  public static boolean isSessions(String imported) {
    return imported.matches("(static )?dev\\.beamlab\\.(?!library\\.).*");
  }

  @Override
  public List<Variable> given() {
    return List.of(PIPELINE, OPTIONS);
  }

  @Override
  public boolean isGiven(@Nullable Object value) {
    return value instanceof PipelineOptions
        && Proxy.isProxyClass(value.getClass())
        && Proxy.getInvocationHandler(value).equals(Proxy.getInvocationHandler(options));
  }

  @Override
  public Statement rewrite(Statement typed) {
    Variable target = typed.target();
    Entry.Write write = typed.entry().writes().get(target);
    if (target == null || write == null || !isGiven(write.value())) {
      return typed.with(rewrite(typed.code(), typed.entry().queries()));
    }
    boolean general = target.type().matches("(.*\\.)?PipelineOptions");
    return typed.with(
        Statement.expression(OPTIONS + (general ? "" : ".as(" + target.type() + ".class)")));
  }

  @Override
  public ParsedCode rewrite(ParsedCode code, Map<String, List<String>> queries) {
    for (ParsedCode before = null; !code.equals(before); ) {
      before = code;
      Edits edits = new Edits();
      for (TreePath path : code.find(MethodInvocationTree.class)) {
        rewriteCall(code, path, queries, edits);
      }
      code = code.edited(edits);
    }
    return code;
  }

  /** Refuses rewritten code that still calls a verb, or runs a pipeline as only a main may. */
  void requirePlain(ParsedCode code, Object culprit) {
    String verb = verbsIn(code).map(Uses.Use::name).findFirst().orElse("");
    if (verb.equals("collect") || verb.equals("take")) {
      throw Refusal.at(
          culprit,
          "the job needs the result of " + verb + ", which only a session has:",
          "Keep the data in the pipeline, as a side input (View.asList()) or a join.");
    } else if (!verb.isEmpty()) {
      throw Refusal.at(
          culprit,
          "the job needs " + verb.replace("magic$", "a magic") + ", which only a session has:",
          "Write it without, and re-run the steps built on it.");
    } else if (code.find(MethodInvocationTree.class).stream()
        .anyMatch(path -> isRun((MethodInvocationTree) path.getLeaf()))) {
      throw Refusal.at(
          culprit,
          "the job needs this, which runs the pipeline while it is being built:",
          "Apply the steps in one statement, and run them in another.");
    }
  }

  private void rewriteCall(
      ParsedCode code, TreePath path, Map<String, List<String>> queries, Edits edits) {
    MethodInvocationTree call = (MethodInvocationTree) path.getLeaf();
    List<? extends ExpressionTree> arguments = call.getArguments();
    String callee = call.getMethodSelect().toString();
    Span name = code.span(call.getMethodSelect());
    String verb = verbsIn(code).anyMatch(use -> use.span().equals(name)) ? callee : "";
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
      Tree file = arguments.get(0);
      edits.replace(
          code.span(call),
          file instanceof LiteralTree text
              ? Literals.of(scratch.path(String.valueOf(text.getValue())))
              : "(" + Literals.of(scratch.path("")) + " + (" + code.text(file) + "))");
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
      edits.replace(code.span(call), PIPELINE.name());
    }
  }

  private static String query(Collection<String> tables, String query) {
    String tuple =
        tables.isEmpty()
            ? "empty(" + PIPELINE + ")"
            : tables.stream()
                .map(table -> Literals.of(table) + ", " + table)
                .collect(Collectors.joining(").and(", "of(", ")"));
    return "%s.%s.apply(%s.query(%s))"
        .formatted(PCollectionTuple.class.getName(), tuple, Sql.class.getName(), query);
  }

  private Stream<Uses.Use> verbsIn(ParsedCode code) {
    return code.uses().free().stream().filter(use -> use.isMethod() && verbs.contains(use.name()));
  }

  private boolean printsALook(ParsedCode code, MethodInvocationTree call) {
    Span whole = code.span(call);
    return call.getMethodSelect().toString().matches(PRINT)
        && verbsIn(code)
            .map(Uses.Use::span)
            .anyMatch(verb -> verb.start() > whole.start() && verb.end() < whole.end());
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
    if (ParsedCode.nameOf(call).equals("waitUntilFinish")) {
      return select.getExpression() instanceof MethodInvocationTree inner
          && ParsedCode.nameOf(inner).equals("run");
    }
    Variable named = variables.get(receiver);
    return ParsedCode.nameOf(call).equals("run")
        && ((named != null && named.value() instanceof Pipeline)
            || receiver.endsWith("getPipeline()"));
  }
}
