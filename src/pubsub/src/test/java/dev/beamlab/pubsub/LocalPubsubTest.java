package dev.beamlab.pubsub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LocalPubsubTest {
  @AutoClose private final LocalPubsub pubsub = LocalPubsub.start();

  private HttpRequest.Builder post(String path, String body) {
    return HttpRequest.newBuilder(URI.create("http://" + pubsub.host() + "/v1/" + path))
        .POST(HttpRequest.BodyPublishers.ofString(body));
  }

  private static String send(HttpRequest.Builder request) throws Exception {
    HttpResponse<String> response =
        HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
    return response.statusCode() + " " + response.body();
  }

  @Test
  void servesMessagesAndNamesWhatIsWrongWithARequest() throws Exception {
    String pull = pubsub.subscription("owls") + ":pull";
    pubsub.publish("owls", "hi");
    assertThat(send(post(pull, "{}").header("Origin", "null"))).startsWith("403");
    assertThat(send(post(pull, "{"))).startsWith("400").contains("not JSON");
    assertThat(send(post(pull.replace("owls", "bats"), "{}"))).startsWith("404").contains("owls");
    assertThat(send(post(pull, "{}"))).startsWith("200").contains("\"data\":\"aGk=\"");
  }

  @Test
  void answersNobodyWhoKnowsOnlyItsPort() throws Exception {
    String pull = "/v1/" + pubsub.subscription("owls") + ":pull";
    pubsub.publish("owls", "hi");
    String root = "http://" + pubsub.host().replaceFirst("/.*", "");
    for (String path : List.of(pull, "/" + UUID.randomUUID() + pull, "/")) {
      assertThat(send(post("", "{}").uri(URI.create(root + path))))
          .startsWith("403")
          .doesNotContain("owls", "aGk=");
    }
    assertThat(pubsub.toString()).doesNotContain(pubsub.host());
  }

  @Test
  void isTheEmulatorUntilItIsClosed() {
    assertThat(System.getProperty("PUBSUB_EMULATOR_HOST")).isEqualTo(pubsub.host());
    pubsub.close();
    assertThat(System.getProperty("PUBSUB_EMULATOR_HOST")).isNull();
  }

  @Test
  void refusesNamesThatPubsubWould() {
    assertThatThrownBy(() -> pubsub.topic("a")).hasMessageContaining("at least two");
    assertThatThrownBy(() -> pubsub.publish("typo", "x")).hasMessageContaining("no topic");
  }
}
