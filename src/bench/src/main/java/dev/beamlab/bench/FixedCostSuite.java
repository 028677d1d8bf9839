package dev.beamlab.bench;

import dev.beamlab.engine.Tap;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.TypeDescriptors;

/** What FusedRunner takes over a job with next to nothing to do. */
public final class FixedCostSuite implements Suite {
  @Override
  public String name() {
    return "fixed-cost";
  }

  @Override
  public void run(Track track) throws Exception {
    Race race = track.race("Three elements and a map");
    race.time(EngineSuite.FUSED, 100, 50, () -> threeElements(Runners.fused()));
    race.time(EngineSuite.DIRECT, 20, 20, () -> threeElements(Runners.direct()));
    race.faster(EngineSuite.FUSED, EngineSuite.DIRECT, 5);

    race = track.race("The first 20 mapped lines of a file");
    Path megabyte = track.text(1_000_000);
    Path gigabyte = repeat(track.text(65_000_000), 16, track.scratch().resolve("gigabyte.txt"));
    race.time("1 MB", 100, 50, () -> firstLines(megabyte));
    race.time("1 GB", 100, 50, () -> firstLines(gigabyte));
    race.within("1 GB", "1 MB", 2);
    Files.delete(gigabyte);
  }

  static List<Long> threeElements(PipelineOptions options) {
    return Digest.of(
        options,
        p ->
            p.apply(Create.of("owl", "heron", "wren"))
                .apply(MapElements.into(TypeDescriptors.integers()).via(String::length)));
  }

  private static List<Integer> firstLines(Path text) {
    List<Integer> lengths = new ArrayList<>();
    Pipeline p = Pipeline.create(Runners.fused());
    p.apply(TextIO.read().from(text.toString()))
        .apply(MapElements.into(TypeDescriptors.integers()).via(String::length))
        .apply(Tap.first(20, length -> lengths.add(length.getValue())));
    p.run();
    return lengths;
  }

  private static Path repeat(Path text, int times, Path target) throws IOException {
    try (OutputStream out = Files.newOutputStream(target)) {
      for (int i = 0; i < times; i++) {
        Files.copy(text, out);
      }
    }
    return target;
  }
}
