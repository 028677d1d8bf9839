package dev.beamlab.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.pubsub.LocalPubsub;
import org.junit.jupiter.api.Test;

class SourceVerbsTest {
  @Test
  void runningACellAgainKeepsTheStandInUntilItIsClosed() {
    LocalPubsub first = SourceVerbs.localPubsub();
    assertThat(SourceVerbs.localPubsub()).isSameAs(first);
    first.close();
    try (LocalPubsub second = SourceVerbs.localPubsub()) {
      assertThat(second.isOpen()).isTrue();
    }
  }
}
