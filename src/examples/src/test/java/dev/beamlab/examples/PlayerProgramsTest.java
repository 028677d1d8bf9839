package dev.beamlab.examples;

import static dev.beamlab.examples.Programs.outputOf;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlayerProgramsTest {
  @ParameterizedTest
  @ValueSource(
      classes = {
        SerializablePlayers.class,
        AvroPlayers.class,
        ProtobufPlayers.class,
        RecordPlayers.class
      })
  void everyCoderGivesTheSameScores(Class<?> program) throws Exception {
    assertThat(outputOf(program)).containsExactlyInAnyOrder("kestrel: 100", "owl: 22", "finch: 95");
  }

  @Test
  void aPlayerMatchesOnlyScoresInTheSameLeague() throws Exception {
    assertThat(outputOf(JoinScores.class))
        .containsExactlyInAnyOrder(
            "outer: Row[league=north, name=kestrel, team=red, points=100]",
            "outer: Row[league=north, name=owl, team=blue, points=null]",
            "outer: Row[league=south, name=owl, team=null, points=22]",
            "left: Result[name=kestrel, team=red, points=Optional[100]]",
            "left: Result[name=owl, team=blue, points=Optional.empty]",
            "anti: Player[league=north, name=owl, team=blue]");
  }
}
