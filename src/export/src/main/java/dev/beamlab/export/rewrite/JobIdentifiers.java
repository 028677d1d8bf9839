package dev.beamlab.export.rewrite;

import dev.beamlab.code.graph.Dependencies;
import dev.beamlab.code.graph.SessionSource;
import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.export.select.ExportCall;
import dev.beamlab.export.select.VerbRemover;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** What everything is called in the job: the session's names, unless Java would not have them. */
public final class JobIdentifiers {

  public final String job;
  public final String options;
  public final String build;

  /** The method that reads the command line. */
  public final String parse;

  final String results;

  /** The method that fills in passwords. */
  final String withPasswords;

  private final Map<Variable, String> variables = new HashMap<>();
  private final Set<Statement> given = new HashSet<>();
  private final Set<Variable> used;

  /**
   * @param project the name of the project's directory
   */
  JobIdentifiers(String project, Dependencies needs, VariableHomes homes, ExportCall call) {
    used = new HashSet<>(needs.variables());
    used.addAll(call.results().values());
    Set<String> all =
        needs.code().flatMap(code -> code.uses().names().stream()).collect(Collectors.toSet());
    all.addAll(List.of("Pipeline", "Coders", "Print", "String", "Default", "Description", "Test"));
    FreshNames classes = new FreshNames(all);
    String camel =
        Stream.of(project.split("[^A-Za-z0-9]+"))
            .filter(word -> !word.isEmpty())
            .map(StringUtils::capitalize)
            .collect(Collectors.joining());
    camel = camel.matches("[A-Z].*") ? camel : "Job" + camel;
    boolean clashes = all.contains(camel) || camel.matches("Object|Exception|Map|List|Override");
    job = classes.fresh(clashes ? camel + "Job" : camel);
    options = classes.fresh(all.contains("Options") ? "JobOptions" : "Options");
    results = classes.fresh("Results");
    FreshNames methods =
        new FreshNames(needs.definitions().stream().map(SessionSource.Definition::name).toList());
    build = methods.fresh("build");
    parse = methods.fresh("options");
    withPasswords = new FreshNames(all).fresh("withPasswords");

    // A lambda's parameter may hide a session variable, but not a local one.
    Set<String> hidden = new HashSet<>();
    needs.statements().forEach(statement -> hidden.addAll(statement.code().uses().locals()));
    List<Variable> wanted = new ArrayList<>(needs.variables());
    needs.statements().stream()
        .flatMap(statement -> Stream.ofNullable(statement.target()))
        .forEach(wanted::add);
    wanted.sort(Comparator.comparingInt(variable -> -variable.since()));
    Set<String> kept = new HashSet<>();
    for (Variable variable : wanted) {
      String name = variable.name();
      if (!name.startsWith("$") && !hidden.contains(name) && kept.add(name)) {
        variables.put(variable, name);
      }
    }
    all.addAll(kept);
    FreshNames others = new FreshNames(all);
    for (Variable variable : wanted) {
      if (variable.since() >= 0 && !variables.containsKey(variable)) {
        variables.put(
            variable,
            others.fresh(Statement.isTemporary(variable) ? stem(variable) : variable.name()));
      }
    }
    // "var p = Pipeline.create()" becomes the method's parameter.
    for (Statement statement : needs.statements()) {
      Variable target = statement.target();
      if (target != null
          && statement.code().text().equals(VerbRemover.PIPELINE.name())
          && homes.assignments(target).stream()
              .allMatch(each -> each.code().text().equals(VerbRemover.PIPELINE.name()))
          && variables.getOrDefault(VerbRemover.PIPELINE, of(target)).equals(of(target))) {
        variables.put(VerbRemover.PIPELINE, of(target));
        given.add(statement);
      }
    }
    variables.computeIfAbsent(VerbRemover.PIPELINE, unused -> others.fresh("pipeline"));
    variables.put(
        VerbRemover.OPTIONS, others.fresh(all.contains("options") ? "jobOptions" : "options"));
  }

  String of(Variable variable) {
    return variables.getOrDefault(variable, variable.name());
  }

  /** Whether anything reads the variable. */
  boolean isUsed(Variable variable) {
    return used.contains(variable);
  }

  /** Whether a parameter takes the statement's place. */
  boolean isGiven(Statement statement) {
    return given.contains(statement);
  }

  private static String stem(Variable variable) {
    return variable.type().matches("(?s)[\\w.]*PCollection<.*") ? "result" : "value";
  }
}
