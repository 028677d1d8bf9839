package dev.beamlab.export.select;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Journal;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.code.source.ParsedCode;
import dev.beamlab.session.host.Snippets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/**
 * The call of {@code export} itself, whose arguments may apply steps.
 *
 * @param arguments those that do, as if each had been typed alone
 * @param results the variable that holds each output that is a collection
 */
public record ExportCall(Entry entry, List<Statement> arguments, Map<JobOutput, Variable> results) {
  static ExportCall of(
      List<JobOutput> outputs, int leading, Journal journal, VerbRemover verbs, Snippets snippets) {
    Entry entry =
        journal
            .running()
            .orElseThrow(
                () -> Refusal.of("export was called outside a snippet.", "Type it alone."));
    ParsedCode code = Statement.of(entry, journal).code();
    List<? extends Tree> arguments =
        code.roots().size() == 1
                && code.roots().get(0) instanceof ExpressionStatementTree statement
                && statement.getExpression() instanceof MethodInvocationTree call
                && ParsedCode.nameOf(call).equals("export")
            ? call.getArguments()
            : List.of();
    List<Statement> applying = new ArrayList<>();
    Map<JobOutput, Variable> results = new LinkedHashMap<>();
    for (int i = 0; i < outputs.size(); i++) {
      JobOutput output = outputs.get(i);
      Tree argument =
          arguments.size() == outputs.size() + leading ? arguments.get(i + leading) : null;
      boolean appliedHere = journal.applierOf(output.step()).equals(Optional.of(entry));
      Optional<Variable> holder = holder(output, argument, journal);
      if (output.isWrite() ? !appliedHere : holder.isPresent()) {
        holder.filter(held -> !output.isWrite()).ifPresent(held -> results.put(output, held));
        continue;
      } else if (argument == null) {
        throw Refusal.of(
            "no variable holds what step " + output.step() + " gave.",
            "Assign it to one, and call export in a statement of its own.");
      }
      String text = code.text(argument);
      String type = snippets.typeOf(text).orElse(PCollection.class.getName() + "<?>");
      Variable result = new Variable("$" + i, type, entry.number());
      ParsedCode value = verbs.rewrite(Statement.expression(text), entry.queries());
      applying.add(new Statement(entry, "", result, "var", value));
      if (!output.isWrite()) {
        results.put(output, result);
      }
    }
    return new ExportCall(entry, applying, results);
  }

  /** The one that was named, or else one that the user declared. */
  private static Optional<Variable> holder(
      JobOutput output, @Nullable Tree argument, Journal journal) {
    String named = argument instanceof IdentifierTree name ? name.toString() : "";
    return journal.variables().values().stream()
        .filter(variable -> variable.value() == output.value())
        .filter(variable -> variable.type().contains("PCollection"))
        .min(
            Comparator.comparing((Variable variable) -> !variable.name().equals(named))
                .thenComparing(Statement::isTemporary)
                .thenComparing(Variable::since));
  }
}
