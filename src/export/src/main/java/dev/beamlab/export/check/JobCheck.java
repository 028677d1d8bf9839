package dev.beamlab.export.check;

import dev.beamlab.code.FreshLoader;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.export.rewrite.JobClass;
import dev.beamlab.export.rewrite.JobSource;
import dev.beamlab.export.select.JobOutput;
import dev.beamlab.export.select.Refusal;
import dev.beamlab.export.select.Selection;
import dev.beamlab.session.Session;
import dev.beamlab.session.coders.SchemaCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.FileUtils;

/** Builds the job afresh on this class path, and refuses it unless it does what the session did. */
public record JobCheck(Session session, Selection selection, List<Path> classPath) {
  /** Of input files. The check reads all of them twice. */
  private static final long MOST_BYTES_TO_COMPARE = 200L << 20;

  /** DirectRunner takes several seconds for this much. */
  private static final long MOST_BYTES_TO_TEST = 2L << 20;

  /** A job that has passed. The notes say how far it was compared. */
  public record Passed(
      JobClass job, CompiledJob compiled, Expectations expected, List<String> notes) {}

  /** {@code name} is that of the project's directory. */
  public Passed run(String packageName, String name) throws IOException {
    Optional<Passed> passed = Optional.empty();
    while (passed.isEmpty()) {
      Path classes = Files.createTempDirectory(session.workspace().root(), "export");
      try {
        passed = attempt(new JobClass(packageName, name, selection), classes);
      } finally {
        FileUtils.deleteQuietly(classes.toFile());
      }
    }
    return passed.get();
  }

  /** Empty if a value differed, which has now been fixed. */
  private Optional<Passed> attempt(JobClass job, Path classes) throws IOException {
    Set<String> generated = SchemaCompiler.sources(session.classDirectory()).keySet();
    CompiledJob compiled = CompiledJob.of(job.path(), job.draft(generated), classPath, classes);
    // Beam keeps options interfaces by class, and may load more of theirs later: this stays open.
    ClassLoader loader = new FreshLoader(session.holders(), List.of(classes.toUri().toURL()));
    long bytes = job.literals.inputBytes();
    Map<JobOutput, String> obstacles = new LinkedHashMap<>();
    try (RebuiltJob rebuilt = new RebuiltJob(job, loader, Map.of())) {
      Optional<JobSource.Probe> difference = rebuilt.firstDifference();
      if (difference.isPresent()) {
        fix(difference.get());
        return Optional.empty();
      }
      for (JobOutput output : selection.outputs) {
        OutputComparison.requireSameSteps(output, rebuilt.counterpart(output));
        OutputComparison.obstacle(output, job.literals.readsRemotely())
            .ifPresent(why -> obstacles.put(output, why));
      }
      List<ReachableCode> building =
          job.needs.statements().stream().flatMap(each -> selection.codeOf(each).stream()).toList();
      NewJvmCheck.requireSameSettings(selection.reach);
      building.forEach(NewJvmCheck::requireSameSettings);
      NewJvmCheck.requireSameStatics(selection.reach, rebuilt, session.holders());
      if (!obstacles.isEmpty() || bytes > MOST_BYTES_TO_COMPARE) {
        // No result will show whether a step was built with another value.
        building.forEach(code -> NewJvmCheck.requireSameStatics(code, rebuilt, session.holders()));
      }
    }
    return Optional.of(compareData(job, compiled, loader, classes, obstacles));
  }

  /** Where the test reads all of the input, one run of the job serves for it and for the check. */
  private Passed compareData(
      JobClass job,
      CompiledJob compiled,
      ClassLoader loader,
      Path classes,
      Map<JobOutput, String> obstacles)
      throws IOException {
    long bytes = job.literals.inputBytes();
    boolean large = bytes > MOST_BYTES_TO_TEST;
    // A test runs the whole pipeline or none of it.
    List<JobOutput> tested = obstacles.isEmpty() ? selection.outputs : List.of();
    if (bytes > MOST_BYTES_TO_COMPARE) {
      selection.outputs.forEach(
          output -> obstacles.putIfAbsent(output, "reads too much to compare"));
    }
    TestInputs inputs = TestInputs.sample(job.options, large);
    inputs.writeUnder(classes);
    boolean whole = obstacles.isEmpty() && !large && !inputs.cut();
    int forTest = tested.isEmpty() || (large && !inputs.cut()) ? 0 : tested.size() + 1;
    int planned = forTest + (whole ? 0 : 2 * (selection.outputs.size() - obstacles.size()));
    if (planned > 0) {
      session.notice(
          "To check the job, its steps will run "
              + planned
              + " times, and more only if results differ. Its writes will not.");
    }
    OutputComparison comparison = new OutputComparison(session.looks());
    Expectations.Finder finder = new Expectations.Finder(job, loader, comparison, classes);
    Expectations expected = whole ? finder.asInSession(tested, inputs).orElse(null) : null;
    if (expected == null) {
      try (RebuiltJob rebuilt = new RebuiltJob(job, loader, Map.of())) {
        for (JobOutput output : selection.outputs) {
          obstacles.computeIfAbsent(
              output, each -> comparison.requireSameData(each, rebuilt.counterpart(each)));
        }
      }
      expected = finder.find(tested, inputs, large);
    }
    List<String> notes = new ArrayList<>();
    obstacles.forEach(
        (output, why) ->
            notes.add(
                "Step %s %s, so only its steps and variables were checked."
                    .formatted(output.step(), why)));
    if (notes.isEmpty()) {
      notes.add("Compiled and run afresh, it gives the session's result.");
    }
    if (comparison.runs != planned) {
      notes.add("The check ran its steps " + comparison.runs + " times.");
    }
    return new Passed(job, compiled, expected, notes);
  }

  /** A value such as the time of day comes out differently in the job, so it gets the session's. */
  private void fix(JobSource.Probe probe) {
    if (!selection.fix(probe.statement())) {
      throw Refusal.at(
          probe.statement(),
          "run again, this gives " + probe.variable() + " another value than it had:",
          "If its code or files have changed, re-run it and the steps that use it."
              + " If it is random, give it a seed.");
    }
  }
}
