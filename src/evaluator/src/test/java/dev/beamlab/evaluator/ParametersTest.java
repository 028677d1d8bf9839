package dev.beamlab.evaluator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersTest {
  private static final String SCRIPT =
      """
      /env --class-path lib
      // String month = "no";
      String month = "jan", day = "1";
      void f() { int inner = 1; }
      %maven a:b:1
      var ratio = -0.5
      boolean dry = false; int made = f2();
      """;

  @Test
  void onlyTheLiteralsOfTopLevelDeclarationsChange() {
    Map<String, String> values =
        Map.of("month", "\"); exit(\"\n", "day", "\\u0022", "ratio", "2", "dry", "true");

    assertThat(Parameters.set(List.of(SCRIPT, "%%sql\nint day = 1;"), values))
        .containsExactly(
            SCRIPT
                .replace("\"jan\"", "\"\\\"); exit(\\\"\\n\"")
                .replace("\"1\"", "\"\\\\u0022\"")
                .replace("-0.5", "2.0d")
                .replace("false", "true"),
            "%%sql\nint day = 1;");
  }

  @ParameterizedTest
  @CsvSource({"inner,1", "made,1", "ratio,NaN", "ratio,1e999", "dry,yes"})
  void anUnknownNameOrAWrongValueListsTheVariables(String name, String value) {
    assertThatThrownBy(() -> Parameters.set(List.of(SCRIPT), Map.of(name, value)))
        .hasMessageContainingAll(
            name, "String month = \"jan\"", "double ratio = -0.5", "boolean dry");
  }
}
