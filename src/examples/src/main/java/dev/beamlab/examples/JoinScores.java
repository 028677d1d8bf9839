package dev.beamlab.examples;

import dev.beamlab.library.Coders;
import dev.beamlab.library.Joins;
import dev.beamlab.library.Print;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.values.PCollection;

/** Joins players to their scores on two columns: into rows, into a record, and as a filter. */
public final class JoinScores {
  private JoinScores() {}

  record Player(String league, String name, String team) {}

  record Score(String league, String player, int points) {}

  record Result(String name, String team, Optional<Integer> points) {}

  public static void main(String[] args) {
    Pipeline p = Pipeline.create(PipelineOptionsFactory.fromArgs(args).create());
    Coders.register(p);
    PCollection<Player> players =
        p.apply(
            "Players",
            Create.of(new Player("north", "kestrel", "red"), new Player("north", "owl", "blue")));
    PCollection<Score> scores =
        p.apply(
            "Scores", Create.of(new Score("north", "kestrel", 100), new Score("south", "owl", 22)));

    players
        .apply(Joins.outer(scores).on("league", "name").equalTo("league", "player"))
        .apply("PrintAll", Print.elements().withPrefix("outer: "));
    players
        .apply(Joins.left(scores).on("league", "name").equalTo("league", "player").as(Result.class))
        .apply("PrintResults", Print.elements().withPrefix("left: "));
    players
        .apply(Joins.anti(scores).on("league", "name").equalTo("league", "player"))
        .apply("PrintIdle", Print.elements().withPrefix("anti: "));
    p.run().waitUntilFinish();
  }
}
