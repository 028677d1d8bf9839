package dev.beamlab.examples;

import static org.apache.beam.sdk.values.TypeDescriptors.strings;

import dev.beamlab.library.Print;
import java.io.Serializable;
import java.util.Objects;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.jspecify.annotations.Nullable;

/**
 * The quickest way to give a class a coder: make it Serializable. The bytes are large and slow to
 * make, and the class cannot be a key.
 */
public final class SerializablePlayers {
  private SerializablePlayers() {}

  static final class Player implements Serializable {
    private static final long serialVersionUID = 1;

    final String name;
    final int score;

    Player(String name, int score) {
      this.name = name;
      this.score = score;
    }

    // Runners compare an element with its decoded copy, to check that no step has changed it.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Player that && name.equals(that.name) && score == that.score;
    }

    @Override
    public int hashCode() {
      return Objects.hash(name, score);
    }
  }

  public static void main(String[] args) {
    Pipeline p = Pipeline.create(PipelineOptionsFactory.fromArgs(args).create());
    p.apply(Create.of(new Player("kestrel", 100), new Player("owl", 22), new Player("finch", 95)))
        .apply(MapElements.into(strings()).via(player -> player.name + ": " + player.score))
        .apply(Print.elements());
    p.run().waitUntilFinish();
  }
}
