package dev.beamlab.export.check;

import dev.beamlab.export.rewrite.JobClass;
import dev.beamlab.export.rewrite.JobOptions;
import dev.beamlab.export.rewrite.PathLiterals;
import dev.beamlab.export.select.JobOutput;
import dev.beamlab.export.select.Refusal;
import dev.beamlab.library.DryRun;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.util.IllegalMutationException;
import org.apache.beam.sdk.values.PCollection;

/**
 * What the project's test can truly assert. Each claim is tried on DirectRunner, as the test will
 * be, because that runner orders elements in its own way.
 *
 * @param outside the local paths that it reads and has no copy of
 * @param lines the elements of each output that the test checks
 * @param exact whether it checks the elements, and not only their number
 * @param writes the job's own names for its writes, by the session's steps
 * @param steps the job's own names for all its steps
 */
public record Expectations(
    TestInputs inputs,
    List<String> outside,
    Map<JobOutput, List<String>> lines,
    boolean exact,
    Map<Step, String> writes,
    List<String> steps) {

  /** Works them out by running the job. */
  record Finder(JobClass job, ClassLoader loader, OutputComparison comparison, Path scratch) {

    /** The session's own results, if the job gives them on whole copies of its inputs. */
    Optional<Expectations> asInSession(List<JobOutput> outputs, TestInputs inputs) {
      Map<JobOutput, List<String>> lines = new LinkedHashMap<>();
      outputs.forEach(
          output -> comparison.sessionLines(output).ifPresent(all -> lines.put(output, all)));
      try {
        return lines.size() == outputs.size() && holds(lines, true, inputs.optionsUnder(scratch))
            ? Optional.of(expect(inputs, lines, true))
            : Optional.empty();
      } catch (SessionError failsOnTheCopies) {
        return Optional.empty();
      }
    }

    /**
     * @param outputs those whose data may be read
     * @param large whether the input is too large for a test to read all of it
     */
    Expectations find(List<JobOutput> outputs, TestInputs sample, boolean large)
        throws IOException {
      if (!outputs.isEmpty() && sample.cut()) {
        Optional<Expectations> sampled =
            attempt(() -> on(outputs, sample)).filter(found -> large || found.says());
        if (sampled.isPresent() && !sampled.get().lines().isEmpty()) {
          return sampled.get();
        }
      }
      if (!outputs.isEmpty() && !large) {
        TestInputs whole = TestInputs.whole(job.options);
        whole.writeUnder(scratch);
        // A job may depend on where its files are.
        Expectations found =
            attempt(() -> on(outputs, whole)).orElseGet(() -> on(outputs, TestInputs.NONE));
        if (!found.lines().isEmpty()) {
          return found;
        }
        sample.writeUnder(scratch);
      }
      return stepsOnly(sample);
    }

    /** For a test that only builds the pipeline, which reads a file only to find its columns. */
    private Expectations stepsOnly(TestInputs sample) {
      Expectations real = expect(TestInputs.NONE, Map.of(), false);
      Map<String, String> absent = new LinkedHashMap<>();
      inputOptions().forEach(option -> absent.put(option.name(), "absent/" + option.name()));
      if (absent.isEmpty()
          || attempt(() -> expect(new TestInputs(absent, Map.of(), false), Map.of(), false))
              .isPresent()) {
        return new Expectations(
            TestInputs.NONE,
            outside(absent.keySet()),
            Map.of(),
            false,
            real.writes(),
            real.steps());
      }
      return attempt(() -> expect(sample, Map.of(), false))
          .filter(
              sampled ->
                  sampled.steps().stream().noneMatch(name -> name.contains(scratch.toString())))
          .orElse(real);
    }

    /** Empty if the job fails on other files: a sample may not have the types of the rest. */
    private static Optional<Expectations> attempt(Supplier<Expectations> onOtherFiles) {
      try {
        return Optional.of(onOtherFiles.get());
      } catch (SessionError fails) {
        return Optional.empty();
      }
    }

    private Stream<JobOptions.Option> inputOptions() {
      return job.options.all().stream().filter(option -> option.role() == PathLiterals.Role.INPUT);
    }

    private List<String> outside(Set<String> replaced) {
      Stream<String> kept =
          inputOptions()
              .filter(
                  option ->
                      !replaced.contains(option.name())
                          && !job.selection.scratch.holds(option.typed()))
              .map(option -> option.typed().toString());
      return Stream.concat(kept, job.literals.fixedInputs().stream())
          .map(PathLiterals::witness)
          .distinct()
          .toList();
    }

    private Expectations on(List<JobOutput> outputs, TestInputs inputs) {
      Map<String, String> arguments = inputs.optionsUnder(scratch);
      Map<JobOutput, List<String>> lines = new LinkedHashMap<>();

      try (RebuiltJob rebuilt = new RebuiltJob(job, loader, arguments)) {

        for (JobOutput output : outputs) {
          comparison.lines(rebuilt.counterpart(output)).ifPresent(all -> lines.put(output, all));
        }
      }
      // An element may hold the path of its file, which in the project will be another.
      boolean portable =
          lines.values().stream()
              .flatMap(List::stream)
              .noneMatch(line -> line.contains(scratch.toString()));
      for (boolean exact : portable ? List.of(true, false) : List.of(false)) {
        if (!lines.isEmpty() && holds(lines, exact, arguments)) {
          return expect(inputs, lines, exact);
        }
      }
      return expect(TestInputs.NONE, Map.of(), false);
    }

    private Expectations expect(
        TestInputs inputs, Map<JobOutput, List<String>> lines, boolean exact) {
      try (RebuiltJob rebuilt = new RebuiltJob(job, loader, inputs.optionsUnder(scratch))) {
        Map<Step, String> names = new LinkedHashMap<>();
        rebuilt.writes().forEach((write, own) -> names.put(write, own.name()));
        return new Expectations(
            inputs,
            outside(inputs.options().keySet()),
            lines,
            exact,
            names,
            rebuilt.steps.stream().map(Step::name).toList());
      }
    }

    private boolean holds(
        Map<JobOutput, List<String>> lines, boolean exact, Map<String, String> arguments) {
      try (RebuiltJob rebuilt = new RebuiltJob(job, loader, arguments)) {
        Pipeline pipeline = rebuilt.pipeline;
        Map<JobOutput, PCollection<?>> data = new LinkedHashMap<>();
        for (JobOutput output : lines.keySet()) {
          data.put(output, Objects.requireNonNull(rebuilt.counterpart(output).data()));
        }
        DryRun.skip(
            pipeline, rebuilt.writes().values().stream().map(Step::name).toArray(String[]::new));
        data.forEach(
            (output, collection) -> {
              List<String> wanted = Objects.requireNonNull(lines.get(output));
              PAssert.that(DryRun.asText(collection))
                  .satisfies(exact ? DryRun.areExactly(wanted) : DryRun.number(wanted.size()));
            });
        comparison.runs++;
        DirectRunner.fromOptions(pipeline.getOptions()).run(pipeline).waitUntilFinish();
        return true;
      } catch (AssertionError differs) {
        return false;
      } catch (Pipeline.PipelineExecutionException | IllegalMutationException e) {
        if (e.getCause() instanceof AssertionError) {
          return false;
        }
        throw Refusal.of(
            "the job fails on DirectRunner.\n  " + Refusal.quote(String.valueOf(e.getMessage())),
            "p.run() shows the failure in full.");
      }
    }
  }

  /** Whether the test would notice a job that gave nothing. */
  boolean says() {
    return lines.values().stream().anyMatch(each -> !each.isEmpty());
  }
}
