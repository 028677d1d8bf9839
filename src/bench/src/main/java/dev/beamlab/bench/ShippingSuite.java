package dev.beamlab.bench;

import dev.beamlab.cloudstandin.LocalCloud;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A repeat submit to the stand-in for Dataflow: with the session's code and variables, and by
 * Beam's runner alone, which is handed the same jars and sends nothing of the session.
 */
final class ShippingSuite implements Suite {
  private static final int WARM_UPS = 3;
  private static final int RUNS = 15;
  private static final String SCRIPT =
      """
      record Word(String text, int letters) {}
      var stop = new HashSet<>(List.of("the", "and"));
      String clean(String word) { return word.toLowerCase(); }
      class Split extends DoFn<String, Word> {
        @ProcessElement public void split(@Element String line, OutputReceiver<Word> out) {
          for (String word : line.split(" ")) if (!stop.contains(word)) out.output(new Word(clean(word), word.length()));
        }
      }
      PDone count(Pipeline p) {
        return p.apply(TextIO.read().from("gs://bench/in.txt")).apply(ParDo.of(new Split()))
            .apply(Count.perElement()).apply(MapElements.into(TypeDescriptors.strings()).via(n -> "" + n))
            .apply(TextIO.write().to("gs://bench/out"));
      }
      var first = PipelineOptionsFactory.fromArgs(cloud).create();
      var p = Pipeline.create();
      count(p);
      var jars = ((org.apache.beam.runners.dataflow.DataflowPipelineJob) p.run(first)).getDataflowOptions().getFilesToStage();
      for (int run = 0; run < RUNS; run++) {
        var output = count(Pipeline.create());
        long start = System.nanoTime();
        submit(output, cloud);
        System.out.println("figure submit " + (System.nanoTime() - start) / 1e9);
        var plain = count(Pipeline.create()).getPipeline();
        start = System.nanoTime();
        var options = PipelineOptionsFactory.fromArgs(cloud).as(FileStagingOptions.class);
        options.setFilesToStage(jars.subList(1, jars.size()));
        PipelineRunner.fromOptions(options).run(plain);
        System.out.println("figure DataflowRunner " + (System.nanoTime() - start) / 1e9);
      }
      """;

  @Override
  public void run(Track track) throws Exception {
    try (LocalCloud cloud = new LocalCloud()) {
      List<String> args = new ArrayList<>(cloud.args());
      args.addAll(
          List.of("--project=bench", "--region=us-central1", "--tempLocation=gs://bench/temp"));
      String options = "String[] cloud = {\"" + String.join("\", \"", args) + "\"};\n";
      Programs.Figures figures =
          track.programs().run(options + SCRIPT.replace("RUNS", Integer.toString(WARM_UPS + RUNS)));
      if (cloud.jobs().all().size() != 1 + 2 * (WARM_UPS + RUNS)) {
        throw new IllegalStateException("Not every job was submitted: " + figures.shown());
      }
      Race race = track.race("A repeat submit to a loopback Dataflow");
      for (String way : List.of("submit", "DataflowRunner")) {
        race.add(way, Arrays.stream(figures.of(way)).skip(WARM_UPS).toArray());
      }
      race.within("submit", "DataflowRunner", 1.1);
    }
  }
}
