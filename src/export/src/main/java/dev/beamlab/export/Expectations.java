package dev.beamlab.export;

import dev.beamlab.library.DryRun;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.util.IllegalMutationException;
import org.apache.beam.sdk.values.PCollection;

/**
 * What the project's test can truly assert. Each claim is tried on DirectRunner, as the test will
 * be, because that runner orders elements in its own way.
 *
 * @param lines the elements of each output that the test checks
 * @param exact whether it checks the elements, and not only their number
 * @param writes the job's own names for its writes, by the session's steps
 * @param steps the job's own names for all its steps
 */
record Expectations(
    Samples samples,
    Map<Output, List<String>> lines,
    boolean exact,
    Map<Step, String> writes,
    List<String> steps) {

  /** Works them out by running the job. */
  record Finder(
      Function<Map<String, String>, RebuiltJob> replicas,
      Comparison comparison,
      List<Step> writes,
      Path scratch) {

    /**
     * @param outputs those whose data may be read
     * @param large whether the input is too large for a test to read all of it
     */
    Expectations find(List<Output> outputs, Samples samples, boolean large) throws IOException {
      samples.writeUnder(scratch);
      if (!samples.files().isEmpty() && (samples.cut() || !large)) {
        try {
          Expectations sampled = on(outputs, samples);
          if (large || sampled.says()) {
            return sampled;
          }
        } catch (SessionError failsOnASample) {
          // Its first lines may not be a whole file, or have the same types as the rest.
        }
      }
      return on(large ? List.of() : outputs, Samples.NONE);
    }

    private Expectations on(List<Output> outputs, Samples samples) {
      Map<String, String> arguments = samples.optionsUnder(scratch);
      Map<Output, List<String>> lines = new LinkedHashMap<>();
      Map<Step, String> names = new LinkedHashMap<>();
      List<String> steps;
      try (RebuiltJob job = replicas.apply(arguments)) {
        steps = job.steps().stream().map(Step::name).toList();
        List<Step> own = job.steps().stream().filter(Step::isWrite).toList();
        writes.forEach(write -> names.put(write, own.get(writes.indexOf(write)).name()));
        for (Output output : outputs) {
          comparison
              .lines(job.counterpart(output, writes))
              .ifPresent(all -> lines.put(output, all));
        }
      }
      // An element may hold the path of its file, which in the project will be another.
      boolean portable =
          lines.values().stream()
              .flatMap(List::stream)
              .noneMatch(line -> line.contains(scratch.toString()));
      for (boolean exact : portable ? List.of(true, false) : List.of(false)) {
        if (!lines.isEmpty() && holds(lines, exact, arguments)) {
          return new Expectations(samples, lines, exact, names, steps);
        }
      }
      return new Expectations(Samples.NONE, Map.of(), false, names, steps);
    }

    private boolean holds(
        Map<Output, List<String>> lines, boolean exact, Map<String, String> arguments) {
      try (RebuiltJob job = replicas.apply(arguments)) {
        Pipeline pipeline = job.pipeline();
        Map<Output, PCollection<?>> data = new LinkedHashMap<>();
        lines
            .keySet()
            .forEach(
                each ->
                    data.put(each, Objects.requireNonNull(job.counterpart(each, writes).data())));
        DryRun.skip(
            pipeline,
            job.steps().stream().filter(Step::isWrite).map(Step::name).toArray(String[]::new));
        data.forEach(
            (output, collection) -> {
              List<String> wanted = Objects.requireNonNull(lines.get(output));
              PAssert.that(DryRun.asText(collection))
                  .satisfies(exact ? DryRun.areExactly(wanted) : DryRun.number(wanted.size()));
            });
        DirectRunner.fromOptions(pipeline.getOptions()).run(pipeline).waitUntilFinish();
        return true;
      } catch (AssertionError differs) {
        return false;
      } catch (Pipeline.PipelineExecutionException | IllegalMutationException e) {
        if (e.getCause() instanceof AssertionError) {
          return false;
        }
        throw Refusal.of(
            "the job fails on DirectRunner.\n  " + Code.quote(String.valueOf(e.getMessage())),
            "p.run() shows the failure in full.");
      }
    }
  }

  /** Whether the test would notice a job that gave nothing. */
  boolean says() {
    return lines.values().stream().anyMatch(each -> !each.isEmpty());
  }
}
