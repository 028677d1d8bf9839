package dev.beamlab.pubsub;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BrokerTest {
  private Instant now = Instant.EPOCH;
  private final Broker broker = new Broker(() -> now);

  @BeforeEach
  void subscribe() {
    broker.createTopic("t");
    broker.subscribe(new Broker.Description("s", "t", 10));
  }

  private List<String> pull(String subscription) {
    return broker.pull(subscription, 9).stream().map(d -> d.message().data()).toList();
  }

  @Test
  void aSubscriptionGetsWhatIsPublishedAfterIt() {
    broker.publish("t", "a", Map.of());
    broker.subscribe(new Broker.Description("later", "t", 10));
    broker.publish("t", "b", Map.of());
    assertThat(pull("s")).containsExactly("a", "b");
    assertThat(pull("later")).containsExactly("b");
  }

  @Test
  void onlyAMessageThatIsNotAcknowledgedInTimeComesAgain() {
    List.of("done", "extended", "forgotten").forEach(data -> broker.publish("t", data, Map.of()));
    List<Broker.Delivery> first = broker.pull("s", 9);
    broker.acknowledge("s", List.of(first.get(0).ackId()));
    broker.extend("s", List.of(first.get(1).ackId()), 60);
    assertThat(pull("s")).isEmpty();
    now = now.plusSeconds(10);
    assertThat(pull("s")).containsExactly("forgotten");
  }
}
