package dev.beamlab.export;

import dev.beamlab.code.journal.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What everything is called in the job: the session's names, unless Java would not have them. */
final class Naming {
  private final Map<Variable, String> variables = new HashMap<>();
  private final Set<Line> given = new HashSet<>();
  private final Set<Variable> used;
  private final String job;
  private final String options;
  private final String results;
  private final String build;
  private final String parse;

  /**
   * @param project the name of the project's directory
   */
  Naming(String project, Script script, Selection selection, Storage storage, Call call) {
    used = new HashSet<>(selection.variables());
    used.addAll(call.results().values());
    Set<String> all =
        selection.code().flatMap(code -> code.uses().names().stream()).collect(Collectors.toSet());
    all.addAll(List.of("Pipeline", "Coders", "Print", "String", "Default", "Description", "Test"));
    Names classes = new Names(all);
    String camel =
        Stream.of(project.split("[^A-Za-z0-9]+"))
            .filter(word -> !word.isEmpty())
            .map(Names::capital)
            .collect(Collectors.joining());
    camel = camel.matches("[A-Z].*") ? camel : "Job" + camel;
    boolean clashes = all.contains(camel) || camel.matches("Object|Exception|Map|List|Override");
    job = classes.fresh(clashes ? camel + "Job" : camel);
    options = classes.fresh(all.contains("Options") ? "JobOptions" : "Options");
    results = classes.fresh("Results");
    Names methods = new Names(selection.members().stream().map(Script.Member::name).toList());
    build = methods.fresh("build");
    parse = methods.fresh("options");

    // A lambda's parameter may hide a session variable, but not a local one.
    Set<String> hidden = new HashSet<>();
    selection.lines().forEach(line -> hidden.addAll(line.code().uses().locals()));
    List<Variable> wanted = new ArrayList<>(selection.variables());
    selection.lines().stream()
        .flatMap(line -> Stream.ofNullable(line.target()))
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
    Names others = new Names(all);
    for (Variable variable : wanted) {
      if (variable.since() >= 0 && !variables.containsKey(variable)) {
        variables.put(
            variable, others.fresh(Line.isTemporary(variable) ? stem(variable) : variable.name()));
      }
    }
    // "var p = Pipeline.create()" becomes the method's parameter.
    for (Line line : selection.lines()) {
      Variable target = line.target();
      if (target != null
          && line.code().text().equals(VerbRemover.PIPELINE)
          && storage.assignments(target).stream()
              .allMatch(each -> each.code().text().equals(VerbRemover.PIPELINE))
          && variables.getOrDefault(script.pipeline, of(target)).equals(of(target))) {
        variables.put(script.pipeline, of(target));
        given.add(line);
      }
    }
    variables.computeIfAbsent(script.pipeline, unused -> others.fresh("pipeline"));
    variables.put(script.options, others.fresh(all.contains("options") ? "jobOptions" : "options"));
  }

  String of(Variable variable) {
    return variables.getOrDefault(variable, variable.name());
  }

  /** Whether anything reads the variable. */
  boolean isUsed(Variable variable) {
    return used.contains(variable);
  }

  /** Whether a parameter takes the line's place. */
  boolean isGiven(Line line) {
    return given.contains(line);
  }

  String job() {
    return job;
  }

  String packageName() {
    return "job";
  }

  String options() {
    return options;
  }

  String results() {
    return results;
  }

  String build() {
    return build;
  }

  /** The method that reads the command line. */
  String parse() {
    return parse;
  }

  private static String stem(Variable variable) {
    return variable.type().matches("(?s)[\\w.]*PCollection<.*") ? "result" : "value";
  }
}
