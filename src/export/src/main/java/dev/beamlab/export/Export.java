package dev.beamlab.export;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.Holders;
import dev.beamlab.code.Piece;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.code.journal.State;
import dev.beamlab.code.journal.Transcript;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.session.coders.SchemaCompiler;
import dev.beamlab.session.host.Snippets;
import dev.beamlab.session.host.Workspace;
import dev.beamlab.session.runs.Looks;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Types;
import dev.beamlab.views.text.Text;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/** One export, from the session's steps to a project that has been checked against them. */
public final class Export {
  /** Of input files. The check reads all of them twice. */
  private static final long MOST_BYTES_TO_COMPARE = 200L << 20;

  /** DirectRunner takes several seconds for this much. */
  private static final long MOST_BYTES_TO_TEST = 2L << 20;

  private final Snippets snippets;
  private final Holders holders;
  private final ClassPath classPath;
  private final Comparison comparison;
  private final List<Output> outputs;
  private final List<Step> steps;
  private final List<Step> writes;
  private final Set<Line> constants = new LinkedHashSet<>();

  public Export(
      Snippets snippets, Holders holders, Workspace workspace, Looks looks, List<Output> outputs) {
    this.snippets = snippets;
    this.holders = holders;
    this.classPath = new ClassPath(workspace, holders.loader());
    this.comparison = new Comparison(looks);
    this.outputs = outputs;
    steps =
        outputs.stream()
            .flatMap(output -> output.steps().stream())
            .distinct()
            .sorted(Comparator.comparingLong(Step::sequence))
            .toList();
    writes = steps.stream().filter(Step::isWrite).toList();
  }

  /** Writes the project, and returns what the user should know of it. */
  public String to(Path directory, Transcript transcript, Path scratchDirectory)
      throws IOException {
    Scratch passing = new Scratch(scratchDirectory);
    Project project = new Project(directory);
    Script script = new Script(transcript, outputs.get(0).value().getPipeline(), passing);
    Call call = Call.of(outputs, script, snippets);
    List<Piece> code = steps.stream().flatMap(step -> step.code().stream()).toList();
    ReachableCode reach = new ReachableCode(holders, code);
    // This also follows the functions that variables hold.
    reach.fingerprint();
    Set<Variable> onWorkers =
        transcript.journal().variables().values().stream()
            .filter(variable -> reach.variables().contains(variable.field()))
            .collect(Collectors.toSet());
    Optional<String> report = Optional.empty();
    while (report.isEmpty()) {
      Selection selection = new Selection(script, call, steps, onWorkers, constants);
      Storage storage = new Storage(script, selection);
      JobOptions settings =
          new JobOptions(selection, outputs.get(0).value().getPipeline().getOptions(), passing);
      Naming naming = new Naming(project.name(), script, selection, storage, call);
      JobSource source = new JobSource(script, selection, storage, settings, naming);
      JobClass job = new JobClass(script, storage, settings, naming, source, call);
      Path scratch = Files.createTempDirectory(classPath.workspace().root(), "export");
      try {
        report =
            attempt(job, reach, project, scratch).map(notes -> report(project, selection, notes));
      } finally {
        FileUtils.deleteQuietly(scratch.toFile());
      }
    }
    project.write();
    return report.get();
  }

  /**
   * Fills the project and returns notes on it; or fixes a value that differed, and returns none.
   */
  private Optional<List<String>> attempt(
      JobClass job, ReachableCode reach, Project project, Path scratch) throws IOException {
    String path = job.naming().packageName() + "/" + job.naming().job();
    Compilation compiled =
        Compilation.of(
            path,
            job.draft(SchemaCompiler.sources(classPath.workspace().classes()).keySet()),
            classPath.forJobs(),
            scratch);
    List<String> notes = new ArrayList<>();
    List<Output> readable = new ArrayList<>();
    long bytes =
        job.source().inputs().stream().mapToLong(Export::size).sum()
            + job.settings().set().stream()
                .filter(o -> o.role() == Paths.Role.INPUT)
                .mapToLong(o -> size(o.typed().toString()))
                .sum();
    // Beam keeps options interfaces by class, and may load more of theirs later: this stays open.
    ClassLoader loader = new URLClassLoader(new URL[] {scratch.toUri().toURL()}, holders.loader());
    try (RebuiltJob replica = new RebuiltJob(job, loader, Map.of())) {
      Optional<JobSource.Probe> difference = replica.firstDifference();
      if (difference.isPresent()) {
        fix(difference.get(), job.script());
        return Optional.empty();
      }
      requireSameStatics(reach, replica);
      for (Output output : outputs) {
        Output own = replica.counterpart(output, writes);
        Comparison.requireSameSteps(output, own);
        String why = Comparison.obstacle(output, job.source().readsRemotely()).orElse("");
        if (why.isEmpty()) {
          readable.add(output);
          why =
              bytes > MOST_BYTES_TO_COMPARE
                  ? "reads too much to compare"
                  : comparison.requireSameData(output, own);
        }
        if (!why.isEmpty()) {
          notes.add(
              "Step "
                  + output.step()
                  + " "
                  + why
                  + ", so only its steps and variables were checked.");
        }
      }
    }
    if (notes.isEmpty()) {
      notes.add("Compiled and run afresh, it gives the session's result.");
    }
    // A test runs the whole pipeline or none of it.
    Expectations expected =
        new Expectations.Finder(
                arguments -> new RebuiltJob(job, loader, arguments), comparison, writes, scratch)
            .find(
                readable.size() == outputs.size() ? readable : List.of(),
                Samples.of(job.settings()),
                bytes > MOST_BYTES_TO_TEST);
    TestClass test = new TestClass(job, expected);
    test.addTo(project);
    notes.add(test.about());
    project.add("src/main/java/" + path + ".java", compiled.source());
    for (JobOptions.Option option : job.settings().all()) {
      if (option.role() == Paths.Role.INPUT && job.settings().scratch().holds(option.typed())) {
        job.settings().scratch().copy(option.typed().toString(), project);
      }
    }
    Dependencies dependencies =
        new Dependencies(
            compiled,
            transforms(),
            classPath,
            job.script().transcript().journal().additions(),
            project);
    new BuildFiles(job, compiled, dependencies, test.about()).addTo(project);
    if (!job.settings().all().isEmpty()) {
      notes.add(
          0,
          "Options: "
              + job.settings().all().stream()
                  .map(option -> "--" + option.name())
                  .collect(Collectors.joining(", ")));
    }
    return Optional.of(notes);
  }

  /** A value such as the time of day comes out differently in the job, so it gets the session's. */
  private void fix(JobSource.Probe probe, Script script) {
    Line constant =
        Constants.of(probe.line())
            .filter(line -> !constants.contains(probe.line()))
            .orElseThrow(
                () ->
                    Refusal.at(
                        probe.line(),
                        "run again, this gives " + probe.variable() + " another value than it had:",
                        "If its code or files have changed, re-run it and the steps that use it."
                            + " If it is random, give it a seed."));
    script.replace(constant);
    constants.add(constant);
  }

  private static void requireSameStatics(ReachableCode reach, RebuiltJob replica) {
    for (Field field : reach.variables()) {
      String owner = Holders.userNames(field.getDeclaringClass().getName());
      State state = State.of(Holders.valueOf(field));
      try {
        if (owner.matches("\\D[^$]*(\\$\\D[^$]*)*")
            && state.sight() == State.Sight.DATA
            && !state.equals(replica.stateOf(field))) {
          throw Refusal.of(
              "the static field "
                  + owner
                  + "."
                  + field.getName()
                  + " has changed since its class was declared, and workers would not see that.",
              "Put the value in its declaration, or in a session variable.");
        }
      } catch (ReflectiveOperationException notInTheJob) {
        // Only code that the job does without reaches it.
      }
    }
  }

  /**
   * The classes of every transform and coder, since the library reaches some that no source names.
   */
  private Set<String> transforms() {
    Set<String> names = new LinkedHashSet<>();
    for (Step step : steps) {
      Hierarchy.flatten(step.node())
          .forEach(
              node -> names.add(Objects.requireNonNull(node.getTransform()).getClass().getName()));
      step.outputs().stream()
          .filter(Types::hasCoder)
          .forEach(each -> names.add(each.getCoder().getClass().getName()));
    }
    names.removeIf(Holders::isSession);
    return names;
  }

  private String report(Project project, Selection selection, List<String> notes) {
    List<String> lines = new ArrayList<>();
    lines.add("Exported " + Text.count(steps.size(), "step") + " to " + project.directory());
    List<String> names = new ArrayList<>();
    selection.members().forEach(member -> names.add(member.name()));
    selection.variables().stream()
        .sorted(Comparator.comparingInt(Variable::since))
        .forEach(variable -> names.add(variable.name()));
    names.removeIf(name -> name.startsWith("$"));
    if (!names.isEmpty()) {
      lines.add("With: " + names.stream().distinct().collect(Collectors.joining(", ")));
    }
    for (Line constant : constants) {
      if (selection.lines().contains(constant)) {
        lines.add("The variable " + constant.target() + " is fixed at its value in the session.");
      }
    }
    lines.addAll(notes);
    lines.add("Its README has the commands, starting with mvn verify.");
    return String.join("\n", lines);
  }

  private static long size(String pattern) {
    File whole = new File(pattern);
    List<Path> files =
        Paths.files(
            whole.isDirectory() ? pattern + "/*" : whole.exists() ? pattern : pattern + "*");
    return files.stream().mapToLong(file -> file.toFile().length()).sum();
  }
}
