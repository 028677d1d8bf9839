package dev.beamlab.library.elements;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://db/birds?user=ann&password=%s&ssl=true",
        "read(\"jdbc:postgresql://db/birds?sslPassword=%s\", query)",
        "jdbc:mysql://ann:%s@db:3306/birds",
        "jdbc:sqlserver://db;user=ann;PASSWORD=%s;encrypt=true",
        "jdbc:oracle:thin:ann/%s@db:1521/birds",
        "PlainLoginModule required username=\"ann\" password=\"%s\";",
        "\"PlainLoginModule required password=\\\"%s\\\";\""
      })
  void findsThePasswordAndLeavesTheRest(String form) {
    assertThat(Secrets.in(form.formatted("h0ot!"))).containsExactly("h0ot!");
    assertThat(Secrets.mask(form.formatted("h0ot!"))).isEqualTo(form.formatted("***"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://db:5432/birds?user=ann@example.org",
        "\"jdbc:postgresql://db/birds?password=\" + System.getenv(\"P\")",
        "gs://bucket/a:b@c",
        "String password = read();"
      })
  void leavesWhatHasNone(String text) {
    assertThat(Secrets.mask(text)).isEqualTo(text);
  }
}
