package dev.beamlab.examples;

import static org.apache.beam.sdk.values.TypeDescriptors.strings;

import dev.beamlab.examples.avro.Player;
import dev.beamlab.library.Print;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.extensions.avro.coders.AvroCoder;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;

/** Encodes a class that the build generates from {@code src/main/avro/player.avsc}. */
public final class AvroPlayers {
  private AvroPlayers() {}

  public static void main(String[] args) {
    Pipeline p = Pipeline.create(PipelineOptionsFactory.fromArgs(args).create());
    p.getCoderRegistry().registerCoderForClass(Player.class, AvroCoder.of(Player.class));
    p.apply(Create.of(new Player("kestrel", 100), new Player("owl", 22), new Player("finch", 95)))
        .apply(
            MapElements.into(strings()).via(player -> player.getName() + ": " + player.getScore()))
        .apply(Print.elements());
    p.run().waitUntilFinish();
  }
}
