package dev.beamlab.library.sources;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;

/** A running unbounded pipeline, whose elements a test can wait for. */
final class Streams implements AutoCloseable {
  private static final BlockingQueue<String> SEEN = new LinkedBlockingQueue<>();

  private final PipelineResult job;

  /** Runs the pipeline of the collections, and notes each element as "name element". */
  Streams(NamedCollections<String> collections) {
    SEEN.clear();
    collections.forEach(Streams::note);
    Pipeline p = collections.getPipeline();
    p.getOptions().as(DirectOptions.class).setBlockOnRun(false);
    p.getOptions().setStableUniqueNames(PipelineOptions.CheckEnabled.ERROR);
    job = p.run();
  }

  private static void note(String name, PCollection<String> elements) {
    elements.apply("Note " + name, ParDo.of(new Note(name)));
  }

  List<String> next(int count) throws InterruptedException {
    List<String> seen = new ArrayList<>();
    while (seen.size() < count) {
      String next = SEEN.poll(40, TimeUnit.SECONDS);
      if (next == null) {
        // This throws the job's own failure, if it has one.
        job.waitUntilFinish(org.joda.time.Duration.millis(100));
      }
      assertThat(next).as("what follows %s", seen).isNotNull();
      seen.add(next);
    }
    return seen;
  }

  PipelineResult job() {
    return job;
  }

  @Override
  public void close() throws IOException {
    job.cancel();
  }

  private static final class Note extends DoFn<String, Void> {
    private static final long serialVersionUID = 1;

    private final String name;

    Note(String name) {
      this.name = name;
    }

    @ProcessElement
    public void process(@Element String element) {
      SEEN.add(name + " " + element);
    }
  }
}
