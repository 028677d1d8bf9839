package dev.beamlab.library.tables;

import static dev.beamlab.library.Tables.readJson;
import static dev.beamlab.library.tables.Reads.all;
import static dev.beamlab.library.tables.Reads.columns;
import static dev.beamlab.library.tables.Reads.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonReadTest {
  record Bird(String name, Integer wingSpan) {}

  @TempDir Path dir;

  /** Single quotes stand for double ones. */
  private String json(String text) {
    return Reads.file(dir, "t.json", text.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'name':'owl','wing_span':90},{'name':'wren'}]",
        "\ufeff[\r\n {\r\n  'wing_span': 9e1,\r\n  'name': 'owl'\r\n },\r\n {'name':'wren'}\r\n]",
        "{'name':'owl','wingSpan':'90','other':[1]}\n\n{'name':'wren','wingSpan':null}",
        "{\n'Name':'owl',\n'Wing Span':90.0\n}\n{\n'Name':'wren'\n}\n"
      })
  void arraysAndLinesReadAlike(String text) throws IOException {
    assertThat(all(readJson(json(text), Bird.class)))
        .containsExactly(new Bird("owl", 90), new Bird("wren", null));
  }

  @Test
  void infersNestedAndMixedColumns() throws IOException {
    String file =
        json(
            "[{'zip':'501','day':'2024-01-31','at':{'x':1},'tags':[1],'title':1.10,'none':null},"
                + "{'at':{'x':1.5,'y':true},'tags':[],'title':{'a':[1]},'late':2}]");
    assertThat(columns(readJson(file)))
        .isEqualTo(
            "zip STRING, day Date, at {x DOUBLE, y BOOLEAN}, tags [INT64], title STRING,"
                + " none STRING, late INT64");
    assertThat(values(readJson(file)))
        .extracting(row -> row.get(4))
        .containsExactly("1.10", "{\"a\":[1]}");
  }

  @Test
  void keysThatDifferOnlyInCaseStayApart() throws IOException {
    assertThat(values(readJson(json("{'a':1,'A':2}\n{'A':3}"))))
        .containsExactly(List.of(1L, 2L), Arrays.asList(null, 3L));
  }

  @Test
  void rowsMayBeInsideADocument() throws IOException {
    String file = json("{'meta':[1],'data':{'birds':[{'name':'owl'},{'name':'wren'}]},'z':1}");
    assertThat(values(readJson(file).withRowsAt("/data/birds")))
        .containsExactly(List.of("owl"), List.of("wren"));
    assertThatThrownBy(() -> all(readJson(file).withRowsAt("/rows")))
        .hasMessageContaining("nothing at /rows");
  }

  @Test
  void aKeyBeyondTheSurveyIsNotDropped() {
    String row = "{'a':'" + "x".repeat(1000) + "'}\n";
    String file = json(row.repeat(4300) + "{'a':'y','b':1}\n");
    assertThatThrownBy(() -> all(readJson(file)))
        .hasMessageContainingAll("line 4301, column \"b\"", "withFullSurvey");
  }

  @Test
  void validJsonThatNoRowCanHoldIsNotCalledInvalid() throws IOException {
    assertThatThrownBy(() -> all(readJson(json("{'k':1,'k':2}"))))
        .hasMessageContaining("line 1: the key \"k\" comes twice");
    assertThatThrownBy(() -> all(readJson(json("{'k':".repeat(900) + 1 + "}".repeat(900)))))
        .hasMessageContaining("nested more than 64 levels");
    assertThat(all(readJson(json("{'k':".repeat(64) + 1 + "}".repeat(64))))).hasSize(1);
  }

  @Test
  void aMisspelledFieldListsTheKeys() {
    assertThatThrownBy(() -> all(readJson(json("{'name':'owl','span':90}"), Bird.class)))
        .hasMessageContainingAll("\"wingSpan\"", "[name, span]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'a':1},\n{'a':2},]",
        "[{'a':1},\n{'a':2}",
        "[{'a':1},\n7]",
        "{'a':1}\n{'a':",
        "{'a':1}\n{'a':1}{'a':2}"
      })
  void brokenJsonNamesItsLine(String text) {
    assertThatThrownBy(() -> all(readJson(json(text))))
        .hasMessageContainingAll("t.json, line 2", "JSON");
  }
}
