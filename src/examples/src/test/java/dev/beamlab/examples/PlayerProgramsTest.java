package dev.beamlab.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlayerProgramsTest {
  private static List<String> outputOf(Class<?> program) throws ReflectiveOperationException {
    PrintStream original = System.out;
    ByteArrayOutputStream captured = new ByteArrayOutputStream();
    System.setOut(new PrintStream(captured, true, UTF_8));
    try {
      program.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    } finally {
      System.setOut(original);
    }
    return captured.toString(UTF_8).lines().toList();
  }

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
