package dev.beamlab.examples;

import static org.apache.beam.sdk.values.TypeDescriptors.strings;

import dev.beamlab.library.Coders;
import dev.beamlab.library.Print;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;

/** Encodes a bare record, which takes one call on {@link Coders} and no other change. */
public final class RecordPlayers {
  private RecordPlayers() {}

  record Player(String name, int score) {}

  public static void main(String[] args) {
    Pipeline p = Pipeline.create(PipelineOptionsFactory.fromArgs(args).create());
    Coders.register(p);
    p.apply(Create.of(new Player("kestrel", 100), new Player("owl", 22), new Player("finch", 95)))
        .apply(MapElements.into(strings()).via(player -> player.name() + ": " + player.score()))
        .apply(Print.elements());
    p.run().waitUntilFinish();
  }
}
