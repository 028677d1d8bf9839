package dev.beamlab.export.rewrite;

import dev.beamlab.code.graph.Dependencies;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.export.select.Literals;
import dev.beamlab.export.select.Selection;
import dev.beamlab.export.select.VerbRemover;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The job's class as a whole: a main, the options, and a method that builds the pipeline. */
public final class JobClass {
  public final String packageName;
  public final Passwords passwords = new Passwords();
  public final Selection selection;
  public final Dependencies needs;
  public final JobOptions options;
  public final JobIdentifiers naming;
  public final LiteralEdits literals;
  public final JobSource source;
  private final VariableHomes homes;

  /** {@code project} is the name of the project's directory. */
  public JobClass(String packageName, String project, Selection selection) {
    this.packageName = packageName;
    this.selection = selection;
    needs = selection.needs();
    homes = new VariableHomes(selection.source, needs);
    options = new JobOptions(selection, needs, passwords);
    naming = new JobIdentifiers(project, needs, homes, selection.call);
    literals = new LiteralEdits(this, homes);
    source = new JobSource(selection, needs, homes, literals, naming);
  }

  /** Of its source, with slashes and no extension. */
  public String path() {
    return packageName.replace('.', '/') + "/" + naming.job;
  }

  /**
   * With the probes in it, and the session's imports.
   *
   * @param generated the classes made from schemas
   */
  public String draft(Set<String> generated) {
    String variables = source.variables();
    String statements = source.statements();
    String members = source.definitions();
    List<Variable> results = results();
    List<String> typed = selection.source.transcript().imports();
    // Those in the session's own package needed no import.
    Stream<String> beside =
        generated.stream()
            .filter(name -> name.matches("REPL\\.\\w+"))
            .filter(
                name -> typed.stream().noneMatch(each -> each.endsWith(name.replace("REPL", ""))));
    String imports =
        Stream.concat(typed.stream(), beside)
            .filter(imported -> !VerbRemover.isSessions(imported))
            .distinct()
            .map(imported -> "import " + imported + ";\n")
            .collect(Collectors.joining());
    return Templates.fill(
        "Job.java",
        Map.ofEntries(
            Map.entry("package", packageName),
            Map.entry("imports", imports),
            Map.entry("job", naming.job),
            Map.entry("implements", isObject() ? "implements java.io.Serializable" : ""),
            Map.entry(
                "serial", isObject() ? "private static final long serialVersionUID = 1;" : ""),
            Map.entry("variables", variables),
            Map.entry("interface", options.declaration(naming.options)),
            Map.entry("Options", naming.options),
            Map.entry("parse", naming.parse),
            Map.entry("defaults", defaults()),
            Map.entry(
                "args",
                options.set().isEmpty() ? "args" : "merged.values().toArray(new String[0])"),
            Map.entry("run", run(results)),
            Map.entry("record", results.size() > 1 ? record(results) : ""),
            Map.entry("static", isObject() ? "" : "static"),
            Map.entry("returns", returns(results)),
            Map.entry("build", naming.build),
            Map.entry("pipeline", naming.of(VerbRemover.PIPELINE)),
            Map.entry("options", naming.of(VerbRemover.OPTIONS)),
            Map.entry("statements", (statements + returned(results)).strip()),
            Map.entry("members", members + passwords.method(naming.withPasswords))));
  }

  /** The variables of the collections that {@code build} returns. */
  public List<Variable> results() {
    return selection.call.results().values().stream().distinct().toList();
  }

  /** Whether {@code build} is called on an object, whose fields are session variables. */
  boolean isObject() {
    return !homes.fields.isEmpty();
  }

  /** A call of {@code build} on the variables {@code pipeline} and {@code options}. */
  public String callOfBuild(boolean outside) {
    String owner = isObject() ? "new " + naming.job + "()." : outside ? naming.job + "." : "";
    return (results().isEmpty() ? "" : "var results = ")
        + owner
        + naming.build
        + "(pipeline, options);\n";
  }

  /** One of the collections, after that call. */
  public String result(Variable variable) {
    return results().size() == 1 ? "results" : "results." + naming.of(variable) + "()";
  }

  private String run(List<Variable> results) {
    StringBuilder run = new StringBuilder(callOfBuild(false));
    run.append(
        results.isEmpty()
            ? ""
            : "// On a cluster this goes to the workers' logs: put a write in its place.\n");
    for (Variable result : results) {
      String name = naming.of(result);
      run.append(
          "%s.apply(%s, dev.beamlab.library.Print.elements()%s);\n"
              .formatted(
                  result(result),
                  Literals.of("Print " + name),
                  results.size() == 1 ? "" : ".withPrefix(" + Literals.of(name + ": ") + ")"));
    }
    return run.toString();
  }

  private String defaults() {
    if (options.set().isEmpty()) {
      return "";
    }
    StringBuilder defaults =
        new StringBuilder("// What the session had set, unless the command line sets it.\n")
            .append("var merged = new java.util.LinkedHashMap<String, String>();\n");
    for (JobOptions.Option option : options.set()) {
      String flag = "--" + option.name();
      defaults.append(
          "merged.put(%s, %s);\n"
              .formatted(Literals.of(flag), Literals.of(flag + "=" + option.value())));
    }
    defaults.append("for (String arg : args) { merged.put(arg.split(\"=\", 2)[0], arg); }\n");
    return defaults
        + (passwords.variables().isEmpty()
            ? ""
            : "merged.replaceAll((name, arg) -> " + naming.withPasswords + "(arg));\n");
  }

  private String record(List<Variable> results) {
    return results.stream()
        .map(result -> source.type(result) + " " + naming.of(result))
        .collect(Collectors.joining(", ", "record " + naming.results + "(", ") {}"));
  }

  private String returns(List<Variable> results) {
    return switch (results.size()) {
      case 0 -> "void";
      case 1 -> source.type(results.get(0));
      default -> naming.results;
    };
  }

  private String returned(List<Variable> results) {
    String names = results.stream().map(naming::of).collect(Collectors.joining(", "));
    return switch (results.size()) {
      case 0 -> "";
      case 1 -> "return " + names + ";";
      default -> "return new " + naming.results + "(" + names + ");";
    };
  }
}
