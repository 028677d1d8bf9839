package dev.beamlab.export.check;

import dev.beamlab.code.Holders;
import dev.beamlab.code.journal.State;
import dev.beamlab.export.rewrite.JobClass;
import dev.beamlab.export.rewrite.JobSource;
import dev.beamlab.export.select.JobOutput;
import dev.beamlab.export.select.Refusal;
import dev.beamlab.export.select.Selection;
import dev.beamlab.session.Session;
import dev.beamlab.session.coders.SchemaCompiler;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
  public Passed run(String name) throws IOException {
    Optional<Passed> passed = Optional.empty();
    while (passed.isEmpty()) {
      Path classes = Files.createTempDirectory(session.workspace().root(), "export");
      try {
        passed = attempt(new JobClass(name, selection), classes);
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
    OutputComparison comparison = new OutputComparison(session.looks());
    List<String> notes = new ArrayList<>();
    boolean readable = true;
    long bytes = job.source.inputBytes();
    // Beam keeps options interfaces by class, and may load more of theirs later: this stays open.
    ClassLoader loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, session.holders().loader());
    try (RebuiltJob rebuilt = new RebuiltJob(job, loader, Map.of())) {
      Optional<JobSource.Probe> difference = rebuilt.firstDifference();
      if (difference.isPresent()) {
        fix(difference.get());
        return Optional.empty();
      }
      requireSameStatics(rebuilt);
      for (JobOutput output : selection.outputs) {
        JobOutput own = rebuilt.counterpart(output);
        OutputComparison.requireSameSteps(output, own);
        String why = OutputComparison.obstacle(output, job.source.readsRemotely()).orElse("");
        readable &= why.isEmpty();
        if (why.isEmpty()) {
          why =
              bytes > MOST_BYTES_TO_COMPARE
                  ? "reads too much to compare"
                  : comparison.requireSameData(output, own);
        }
        if (!why.isEmpty()) {
          String step = "Step " + output.step() + " ";
          notes.add(step + why + ", so only its steps and variables were checked.");
        }
      }
    }
    if (notes.isEmpty()) {
      notes.add("Compiled and run afresh, it gives the session's result.");
    }
    // A test runs the whole pipeline or none of it.
    Expectations expected =
        new Expectations.Finder(job, loader, comparison, classes)
            .find(readable ? selection.outputs : List.of(), bytes > MOST_BYTES_TO_TEST);
    return Optional.of(new Passed(job, compiled, expected, notes));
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

  private void requireSameStatics(RebuiltJob rebuilt) {
    for (Field field : selection.reached) {
      String owner = Holders.userNames(field.getDeclaringClass().getName());
      State state = State.of(Holders.valueOf(field));
      try {
        if (owner.matches("\\D[^$]*(\\$\\D[^$]*)*")
            && state.sight() == State.Sight.DATA
            && !state.equals(rebuilt.stateOf(field))) {
          throw Refusal.of(
              "the static field %s.%s has changed since its class was declared, and workers would not see that."
                  .formatted(owner, field.getName()),
              "Put the value in its declaration, or in a session variable.");
        }
      } catch (ReflectiveOperationException notInTheJob) {
        // Only code that the job does without reaches it.
      }
    }
  }
}
