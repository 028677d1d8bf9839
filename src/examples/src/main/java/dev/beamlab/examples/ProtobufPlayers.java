package dev.beamlab.examples;

import static org.apache.beam.sdk.values.TypeDescriptors.strings;

import dev.beamlab.examples.proto.Player;
import dev.beamlab.library.Print;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;

/**
 * Encodes a class that the build generates from {@code src/main/proto/player.proto}. With Beam's
 * Protobuf extension on the class path, ProtoCoder is inferred for every message.
 */
public final class ProtobufPlayers {
  private ProtobufPlayers() {}

  public static void main(String[] args) {
    Pipeline p = Pipeline.create(PipelineOptionsFactory.fromArgs(args).create());
    p.apply(Create.of(player("kestrel", 100), player("owl", 22), player("finch", 95)))
        .apply(
            MapElements.into(strings()).via(player -> player.getName() + ": " + player.getScore()))
        .apply(Print.elements());
    p.run().waitUntilFinish();
  }

  private static Player player(String name, int score) {
    return Player.newBuilder().setName(name).setScore(score).build();
  }
}
