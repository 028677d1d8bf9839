package dev.beamlab.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.beamlab.library.comparison.CoderComparison;
import dev.beamlab.library.comparison.Trial;
import dev.beamlab.library.comparison.Trial.RoundTrip;
import java.io.Serializable;
import java.util.List;
import org.apache.beam.sdk.coders.BigEndianIntegerCoder;
import org.apache.beam.sdk.coders.DelegateCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.junit.jupiter.api.Test;

class CoderComparisonTest {
  record Player(String name, int score) {}

  static final class Pojo implements Serializable {
    String name = "owl";
  }

  @Test
  void eachClassGetsTheCodersThatSuitIt() {
    CoderComparison comparison = Coders.compare(new Player("owl", 22), new Pojo());
    assertThat(comparison.trials())
        .extracting(Trial::type, Trial::coder, Trial::deterministic, Trial::roundTrip)
        .containsExactly(
            tuple("Player", "RecordCoder", true, RoundTrip.EQUAL),
            tuple("Pojo", "SerializableCoder", false, RoundTrip.NO_EQUALS),
            tuple("Pojo", "AvroCoder", true, RoundTrip.NO_EQUALS));
    assertThat(comparison.toString()).containsOnlyOnce("Pojo has no equals");
  }

  @Test
  void givenCodersAreMeasuredAndTheirFaultsReported() {
    DelegateCoder<Integer, Integer> lossy =
        DelegateCoder.of(VarIntCoder.of(), n -> n / 2, n -> n * 2);
    CoderComparison comparison =
        Coders.compare(
            List.of(1, 300),
            VarIntCoder.of(),
            BigEndianIntegerCoder.of(),
            lossy,
            StringUtf8Coder.of());
    assertThat(comparison.trials())
        .extracting(Trial::bytes, Trial::roundTrip)
        .containsExactly(
            tuple(1.5, RoundTrip.EQUAL),
            tuple(4.0, RoundTrip.EQUAL),
            tuple(1.5, RoundTrip.DIFFERS),
            tuple(0.0, RoundTrip.FAILS));
    assertThat(comparison.toString()).contains("gave back 0, which does not equal 1.");
  }

  @Test
  void itPrintsAsATable() {
    CoderComparison comparison =
        new CoderComparison(
            List.of(
                new Trial("Player", "RecordCoder", 7, 61.4, true, RoundTrip.EQUAL, List.of()),
                new Trial("Pojo", "AvroCoder", 0, 0, false, RoundTrip.FAILS, List.of("Why."))));
    assertThat(comparison)
        .hasToString(
            """
            type    coder        bytes  ns per round trip  deterministic  round trip
            Player  RecordCoder      7                 61  yes            equal
            Pojo    AvroCoder                                             fails
            * Why.""");
  }

  @Test
  void itNeedsValues() {
    assertThatThrownBy(() -> Coders.compare(List.of())).hasMessageContaining("at least one");
    assertThatThrownBy(() -> Coders.compare(Player.class)).hasMessageContaining("must be values");
  }
}
