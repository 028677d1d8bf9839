package dev.beamlab.bench;

import dev.beamlab.bench.Programs.Figures;
import java.io.IOException;
import java.util.Arrays;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.TypeDescriptors;

/** The verbs, timed from inside a real shell so that compiling each snippet is left out. */
final class VerbsSuite implements Suite {
  private static final String PRELUDE =
      """
      void look(String label, PCollection<?> pc) {
        long start = System.nanoTime();
        show(pc);
        System.out.println("figure " + label + " " + (System.nanoTime() - start) / 1e9);
      }
      void looks(String label, int times, PCollection<?> pc) { for (int i = 0; i < times; i++) look(label, pc); }
      void heap(String label) {
        System.gc();
        System.out.println("figure " + label + " " + (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()));
      }
      var p = Pipeline.create();
      PCollection<String> lines(String file) { return p.apply(TextIO.read().from(file)); }
      PCollection<String> upper(PCollection<String> in) { return in.apply(MapElements.into(TypeDescriptors.strings()).via(s -> s.toUpperCase())); }
      PCollection<KV<String, Long>> count(PCollection<String> in) {
        return in.apply(FlatMapElements.into(TypeDescriptors.strings()).via(s -> Arrays.asList(s.split(" ")))).apply(Count.perElement());
      }
      """;

  @Override
  public void run(Track track) throws Exception {
    looks(track);
    longSession(track);
  }

  private static void looks(Track track) throws Exception {
    Figures figures =
        shell(
            track,
            """
            var three = upper(p.apply(Create.of("a", "b", "c")));
            looks("warm-up", 30, three); looks("three", 21, three);
            var small = upper(lines(%s));
            var large = upper(lines(%s));
            looks("warm-up", 20, small); looks("warm-up", 20, large);
            looks("small", 21, small); looks("large", 21, large);
            looks("warm-up", 3, count(lines(%s)));
            var counts = count(lines(%s));
            look("first", counts);
            cache(counts);
            looks("cached", 11, counts);
            """
                .formatted(
                    text(track, 1_000_000),
                    text(track, 1_000_000_000),
                    text(track, 6_500_000),
                    text(track, 65_000_000)));

    Race three = track.race("A three-element pipeline");
    three.add("show", figures.of("three"));
    three.time(
        "DirectRunner",
        30,
        21,
        () -> {
          Pipeline p = Runner.DIRECT.newPipeline();
          p.apply(Create.of("a", "b", "c"))
              .apply(MapElements.into(TypeDescriptors.strings()).via(String::strip));
          return p.run().waitUntilFinish();
        });
    three.faster("show", "DirectRunner", 5);

    Race size = track.race("show of mapped lines");
    size.add("1 MB", figures.of("small"));
    size.add("1 GB", figures.of("large"));
    size.within("1 GB", "1 MB", 2);

    Race cached = track.race("show of a word count of 65 MB");
    cached.add("first look", figures.of("first"));
    cached.add("cached", figures.of("cached"));
    cached.faster("cached", "first look", 20);
  }

  private static void longSession(Track track) throws Exception {
    StringBuilder script =
        new StringBuilder("var words = p.apply(Create.of(\"a\", \"b\", \"c\"));\n");
    int count = Math.max(100, track.inputs().scaled(2000));
    for (int turn = 1; turn <= count; turn++) {
      script.append(
          "look(\"turn\", words.apply(\"Mark\", MapElements.into(TypeDescriptors.strings()).via(s -> s + %d)));\n"
              .formatted(turn));
      script.append(turn == count / 10 || turn == count ? "heap(\"heap\");\n" : "");
    }
    Figures figures = shell(track, script.toString());
    double[] turns = figures.of("turn");
    double[] heap = figures.of("heap");
    Race race = track.race("A look in a session of 2,000 edits and looks");
    race.add("turns 21 to 70", Arrays.copyOfRange(turns, 20, 70));
    race.add("the last 50", Arrays.copyOfRange(turns, count - 50, count));
    race.within("the last 50", "turns 21 to 70", 2);
    track.report().atMost("Heap at the end over heap at turn 200", heap[1] / heap[0], 1.25);
  }

  private static String text(Track track, long bytes) throws IOException {
    return Features.literal(track.inputs().text(bytes));
  }

  private static Figures shell(Track track, String script) throws IOException {
    return track.programs().run(PRELUDE + script);
  }
}
